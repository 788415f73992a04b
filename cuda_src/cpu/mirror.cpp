#include "cpu/mirror.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/elements.hpp"
#include "os/threads.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kSide = 32; // of a tile
// One thread's turn, and what makes it worth starting one.
constexpr int64_t kPieceBytes = 256 << 10, kLeastBytesPerThread = 2 << 20;

template <class T>
char *at(const Matrix &x, int64_t item, int64_t row, int64_t col) {
    const int64_t index = item * x.stride + col * x.ld + row * x.step;
    return static_cast<char *>(x.data) + index * int64_t(sizeof(T));
}

// The views are copies, so that the compiler knows that no store changes them.
template <class T, bool IsHermitian>
void mirror_tile(Matrix from, Matrix to, int64_t item) {
    const bool in_place = from.data == to.data;
    for (int64_t col = 0; col < to.cols; ++col) {
        for (int64_t row = 0; row < (in_place ? col : to.rows); ++row) {
            T value;
            std::memcpy(&value, at<T>(from, item, col, row), sizeof value);
            if constexpr (IsHermitian) value.im = -value.im;
            std::memcpy(at<T>(to, item, row, col), &value, sizeof value);
        }
        if (IsHermitian && in_place)
            std::memset(at<T>(to, item, col, col) + sizeof(T) / 2, 0, sizeof(T) / 2);
    }
}

// Fills the columns of `to` from `first` to before `end`.
template <class T, bool IsHermitian>
void mirror_columns(const Matrix &from, const Matrix &to, int64_t first, int64_t end) {
    const bool in_place = from.data == to.data;
    // Runs a power of two apart would evict each other from the cache, so a tile is copied first.
    T copy[kSide][kSide + 1];
    for (int64_t col = first; col < end; col += kSide)
        for (int64_t row = 0; row < (in_place ? col + 1 : to.rows); row += kSide) {
            const Matrix source = from.block(col, row, kSide, kSide),
                         target = to.block(row, col, kSide, kSide);
            const bool is_copied = source.data != target.data && source.step == 1;
            const Matrix dense{copy, source.type, source.rows, source.cols, kSide + 1};
            for (int64_t item = 0; item < to.count; ++item) {
                for (int64_t run = 0; is_copied && run < source.cols; ++run)
                    std::memcpy(copy[run], at<T>(source, item, 0, run), source.rows * sizeof(T));
                mirror_tile<T, IsHermitian>(is_copied ? dense : source, target, item);
            }
        }
}

void mirror_part(const Matrix &from, const Matrix &to, bool is_hermitian, int64_t first,
                 int64_t end) {
    with_type(to.type, [&](auto value) {
        using T = decltype(value);
        if constexpr (kIsComplex<T>)
            if (is_hermitian) return mirror_columns<T, true>(from, to, first, end);
        mirror_columns<T, false>(from, to, first, end);
    });
}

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
    if (threads < 2) return mirror_part(from, to, is_hermitian, 0, to.cols);

    const int64_t column_bytes = to.rows * size_of(to.type);
    const int64_t cols = round_up(ceil_div(kPieceBytes, column_bytes), kSide);
    const int64_t items = ceil_div(kPieceBytes, column_bytes * to.cols);
    const int64_t per_item = ceil_div(to.cols, cols);
    share_pieces(per_item * ceil_div(to.count, items), threads, [&](int64_t piece) {
        // The last columns of a triangle are the longest, so they go first.
        const int64_t first = (per_item - 1 - piece % per_item) * cols;
        const int64_t item = piece / per_item * items;
        mirror_part(from.items(item, items), to.items(item, items), is_hermitian, first,
                    std::min(first + cols, to.cols));
    });
}

} // namespace blasgpu::cpu
