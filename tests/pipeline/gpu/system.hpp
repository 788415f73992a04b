// The operating system, as the library sees it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace simulated {

// A small machine would never run many workers. With 0, the library sees the real cores.
void pretend_cores(int count, int first = 0);
// How many threads the library has confined to each pretended core since then. It does not
// allocate, because cases count allocations while the library may move a thread.
using Seats = std::array<int, 1024>;
inline Seats seats;

// Its requests for the pages of a range, with MADV_POPULATE_WRITE.
struct Paging {
    bool supported = true; // as from Linux 5.14
    int microseconds_each = 0;
    std::atomic<size_t> bytes{0};
    std::atomic<int> under_way{0};
};
inline Paging paging;

} // namespace simulated
