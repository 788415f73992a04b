// The operating system, as the library sees it.
#pragma once

#include <atomic>
#include <cstddef>
#include <set>

namespace simulated {

// A small machine would never run many workers. With 0, the library sees the real cores.
void pretend_cores(int count, int first = 0);
// The pretended cores to which the library has confined threads since then, once for each thread.
inline std::multiset<int> seats;

// Its requests for the pages of a range, with MADV_POPULATE_WRITE.
struct Paging {
    bool supported = true; // as from Linux 5.14
    int microseconds_each = 0;
    std::atomic<size_t> bytes{0};
    std::atomic<int> under_way{0};
};
inline Paging paging;

} // namespace simulated
