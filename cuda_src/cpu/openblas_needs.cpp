#include "cpu/openblas_needs.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <vector>

#include "base/error.hpp"
#include "os/libraries.hpp"
#include "os/pages.hpp"
#include "os/threads.hpp"

namespace blasgpu::cpu {

int openblas_thread_limit() {
    for (const char *variable : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"})
        if (const char *value = std::getenv(variable); value && std::atoi(value) > 0)
            return std::atoi(value);
    return INT_MAX;
}

void require_room_for_openblas(const std::string &path) {
    constexpr int most_threads = 64;
    const int threads =
        std::min({openblas_thread_limit(), int(os::allowed_cores().count()), most_threads});
    // A buffer and a stack for each thread, and as much again for a caller and for the code. The
    // buffers of PyPI's builds are a quarter of the usual size.
    const size_t piece_mb = (path.find("scipy_openblas") == path.npos ? 128 : 32) + 8;
    const size_t count = os::find_loaded_library(path.c_str()) ? 1 : threads + 2;

    std::vector<void *> pieces;
    pieces.reserve(count);
    try {
        while (pieces.size() < count) pieces.push_back(os::map_pages(piece_mb << 20));
    } catch (const Error &) {
    }
    for (void *piece : pieces) os::unmap_pages(piece, piece_mb << 20);
    if (pieces.size() < count)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of host memory: OpenBLAS needs about ",
             count * piece_mb, " MB of address space with OPENBLAS_NUM_THREADS=", threads);
}

} // namespace blasgpu::cpu
