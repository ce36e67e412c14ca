// Reads the model file, as docs/models.md specifies it.
#include <zlib.h>

#include <algorithm>
#include <fstream>

#include "base/require.hpp"
#include "features/kernel.hpp"
#include "rffcast/storage.hpp"
#include "storage/tensor_file.hpp"

namespace rffcast {
namespace {

constexpr int kVersion = 2;

std::string read(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadModelFile(text(path, " cannot be opened"));
  return text(file.rdbuf());
}

std::string checksum(const TensorFile& file) {
  uLong crc = 0;
  const auto add = [&](std::string_view bytes) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  add(file.metadata("model"));
  for (const char* name : {"center", "coef", "frequencies", "intercept", "phases"}) add(file.bytes(name));
  return std::to_string(crc);
}

Features features_named(const std::string& name) {
  const auto* found = std::find(kFeatureNames.begin(), kFeatureNames.end(), name);
  require(found != kFeatureNames.end(), "its features are ", name);
  return static_cast<Features>(found - kFeatureNames.begin());
}

SavedColumn column_of(const nlohmann::json& column, const std::filesystem::path& path) {
  const nlohmann::json& settings = column.at("settings");
  if (column.at("treatment") == "plain") return {column.at("name"), std::nullopt};
  if (column.at("treatment") != "number") {
    throw BadModelFile(text(path, " has the ", column.at("kind").get<std::string>(), " column ", column.at("name"),
                            ", but C++ predicts from numbers alone: leave it out, or predict in Python"));
  }
  return {column.at("name"), Scaling{settings.at("low"), settings.at("high"), settings.at("median"),
                                     settings.at("bend"), settings.at("gain"), settings.at("flagged")}};
}

Label label_of(const nlohmann::json& label) {
  if (label.is_string()) return label.get<std::string>();
  if (label.is_boolean()) return label.get<bool>();
  if (label.is_number_integer()) return label.get<std::int64_t>();
  return label.get<double>();
}

SavedModel model_of(const TensorFile& file, const std::filesystem::path& path) {
  const int version = nlohmann::json::parse(file.metadata("version"));
  require(file.metadata("format") == "rffcast" && version >= 1, "it is not marked as one");
  if (version > kVersion) {
    throw BadModelFile(
        text(path, " has the newer format version ", version, ", but this rffcast reads ", kVersion, ": upgrade it"));
  }
  require(file.metadata("crc32") == checksum(file), "its checksum does not match");

  const auto description = nlohmann::json::parse(file.metadata("model"));
  const auto vector = [&](const char* name) -> Vector { return file.matrix(name).reshaped(); };
  SavedModel saved;
  for (const auto& column : description.at("columns")) saved.columns.push_back(column_of(column, path));
  for (const auto& label : description.value("classes", nlohmann::json::array()))
    saved.classes.push_back(label_of(label));
  saved.model.coef = file.matrix("coef");
  saved.model.intercept = vector("intercept");
  saved.model.map = {features_named(description.at("features")), saved.model.coef.cols(), file.matrix("frequencies"),
                     vector("phases"), vector("center")};
  // predict checks that the shapes agree.
  static_cast<void>(saved.predict(Matrix::Zero(1, static_cast<Index>(saved.columns.size()))));
  return saved;
}

}  // namespace

SavedModel load_model(const std::filesystem::path& path) {
  const auto damaged = [&](const std::exception& error) {
    return BadModelFile(text(path, " is damaged, or is not an rffcast model (", error.what(), ")"));
  };
  try {
    return model_of(TensorFile(read(path)), path);
  } catch (const std::invalid_argument& error) {
    throw damaged(error);
  } catch (const nlohmann::json::exception& error) {
    throw damaged(error);
  }
}

}  // namespace rffcast
