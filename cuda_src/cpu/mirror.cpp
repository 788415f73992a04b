#include "cpu/mirror.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/mirror.hpp"
#include "os/threads.hpp"

namespace blasgpu::cpu {
namespace {

// One thread's turn, and what makes it worth starting one.
constexpr int64_t kPieceBytes = 256 << 10, kLeastBytesPerThread = 2 << 20;

// The threads end with the call. The pipeline's workers would stay, and a process that has used
// only the CPU may fork.
template <class Body>
void share_pieces(int64_t pieces, int64_t threads, Body body) {
    std::atomic<int64_t> next{0};
    const auto work = [&] {
        for (int64_t piece; (piece = next++) < pieces;) body(piece);
    };
    std::vector<std::thread> helpers;
    try {
        helpers.reserve(threads - 1);
        while (int64_t(helpers.size()) < threads - 1)
            helpers.push_back(os::start_quiet_thread("blasgpu-mirror", work));
    } catch (const std::exception &) {
        // The system refuses more threads. The call is slower, but still right.
    }
    work();
    for (std::thread &helper : helpers) helper.join();
}

} // namespace

void mirror(const Matrix &from, const Matrix &to, bool is_hermitian, int most_threads) {
    const int64_t threads = std::min<int64_t>(most_threads, to.bytes() / kLeastBytesPerThread);
    if (threads < 2) return mirror_columns(from, to, is_hermitian, 0, to.cols);

    const int64_t column_bytes = to.rows * size_of(to.type);
    const int64_t cols = round_up(ceil_div(kPieceBytes, column_bytes), kMirrorTileSide);
    const int64_t items = ceil_div(kPieceBytes, column_bytes * to.cols);
    const int64_t per_item = ceil_div(to.cols, cols);
    share_pieces(per_item * ceil_div(to.count, items), threads, [&](int64_t piece) {
        // The last columns of a triangle are the longest, so they go first.
        const int64_t first = (per_item - 1 - piece % per_item) * cols;
        const int64_t item = piece / per_item * items;
        mirror_columns(from.items(item, items), to.items(item, items), is_hermitian, first,
                       std::min(first + cols, to.cols));
    });
}

} // namespace blasgpu::cpu
