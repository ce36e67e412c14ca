#include "models/sweep.hpp"

#include "base/parallel.hpp"

namespace rffcast {
namespace {

constexpr Index kSpansPerThread = 8;
constexpr Index kTileEntries = 65536, kLeastTileRows = 32;  // a tile is read twice, from the second cache

}  // namespace

template <class S>
Sweep<S>::Sweep(const Samples& samples, const MapView& map, Index kept_rows)
    : samples(samples), evaluator(map, samples.X), kept_(allocate<S>(map.W.cols(), kept_rows)) {}

template <class S>
std::vector<Span> Sweep<S>::spans() const {
  const Index batch = evaluator.batch_rows();  // whole batches, so that each sweep finds the same ones kept
  return split(samples.distinct, batch * (1 + samples.distinct / (batch * kSpansPerThread * threads())));
}

template <class S>
void Sweep<S>::run(Span rows, Span frequencies, const std::function<void(Span, const ConstViewOf<S>&)>& use) {
  const Index height = frequencies.size * evaluator.map.family.features_per_frequency();
  DenseOf<S> passing(frequencies.size, evaluator.batch_rows());
  DenseOf<S> tile(height, std::max(kLeastTileRows, kTileEntries / height));
  parallel_for(split(rows.size, evaluator.batch_rows()), [&](Span batch) {  // on this thread; it heeds cancelling
    batch.start += rows.start;
    const bool kept = batch.end() <= kept_.cols();
    auto angles = kept ? kept_.block(frequencies.start, batch.start, frequencies.size, batch.size)
                       : passing.block(0, 0, frequencies.size, batch.size);
    if (!kept || !filled_) evaluator.angles(evaluator.batch(slice(samples.first, batch)), frequencies, angles);
    for (const Span part : split(batch.size, tile.cols())) {
      evaluator.activate(angles.middleCols(part.start, part.size), tile);
      use({batch.start + part.start, part.size}, tile.leftCols(part.size));
    }
  });
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace rffcast
