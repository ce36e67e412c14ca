// How much memory there is, asked before it is taken.
#pragma once

#include <cstddef>
#include <string>

namespace rffcast {

/// Throws TooLarge unless this many doubles fit in what the machine, the container and the process have left.
void require_memory(double doubles, const std::string& job, const std::string& advice);

/// Throws TooLarge unless a square matrix of this order is within 32-bit LAPACK's reach.
void require_lapack_order(double order, double doubles, const std::string& job, const std::string& advice);

void prefer_huge_pages(void* data, std::size_t bytes);

}  // namespace rffcast
