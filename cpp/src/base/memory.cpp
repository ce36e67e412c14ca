#include "base/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

#include "rffcast/types.hpp"

namespace rffcast {
namespace {

namespace fs = std::filesystem;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The number after the word `key` in a file, or with no key the number that opens the file.
std::optional<double> read_number(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct CgroupFiles {
  const char *controller, *root, *limit, *usage, *reclaimable;
};

/// The least room under the memory limits of this process's control group and its ancestors.
double cgroup_room(const CgroupFiles& files) {
  double room = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  const std::string controller = files.controller;
  for (std::string line; std::getline(groups, line);) {
    const auto at = line.find(controller);
    if (at == std::string::npos) continue;
    for (fs::path group = line.substr(at + controller.size());; group = group.parent_path()) {
      const fs::path folder = files.root / group.relative_path();
      const double used = read_number(folder / files.usage).value_or(0) -
                          read_number(folder / "memory.stat", files.reclaimable).value_or(0);
      room = std::min(room, read_number(folder / files.limit).value_or(kUnlimited) - used);
      if (!group.has_relative_path()) break;
    }
  }
  return room;
}

double rlimit_room(decltype(RLIMIT_AS) resource, const std::string& usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return static_cast<double>(limit.rlim_cur) - 1024 * read_number("/proc/self/status", usage).value_or(0);
}

double available_bytes() {
  return std::min({
      1024 * read_number("/proc/meminfo", "MemAvailable:").value_or(kUnlimited),
      cgroup_room({"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"}),
      cgroup_room({":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                   "total_inactive_file"}),
      rlimit_room(RLIMIT_AS, "VmSize:"),
      rlimit_room(RLIMIT_DATA, "VmData:"),
  });
}

std::string gigabytes(double bytes) {
  std::ostringstream text;
  text.precision(4);
  text << std::max(bytes, 0.0) / 1e9 << " GB";
  return text.str();
}

}  // namespace

void require_memory(double doubles, const std::string& job, const std::string& advice) {
  const double bytes = 8 * doubles;
  if (bytes < 3e7) return;  // asking the system would take longer than such a job
  const double available = available_bytes();
  if (bytes > available) {
    throw TooLarge(job + " needs " + gigabytes(bytes) + " of memory and " + gigabytes(available) +
                   " is available: " + advice);
  }
}

void require_lapack_order(double order, double doubles, const std::string& job, const std::string& advice) {
  if (order * order > std::numeric_limits<int>::max()) {
    throw TooLarge(job + " needs " + gigabytes(8 * doubles) +
                   " of memory and a matrix past 32-bit LAPACK's limit of 46340 rows: " + advice);
  }
}

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = 4096, kHugePage = std::size_t{1} << 21U;
  if (bytes < kHugePage) return;
  const std::size_t skip = kPage - reinterpret_cast<std::uintptr_t>(data) % kPage;
  madvise(static_cast<char*>(data) + skip, bytes - skip, MADV_HUGEPAGE);
#endif
}

}  // namespace rffcast
