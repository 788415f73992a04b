#include "base/mirror.hpp"

#include <cstring>

#include "base/elements.hpp"

namespace blasgpu {
namespace {

constexpr int64_t kSide = kMirrorTileSide;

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

template <class T, bool IsHermitian>
void mirror_tiles(const Matrix &from, const Matrix &to, int64_t first, int64_t end) {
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

} // namespace

void mirror_columns(const Matrix &from, const Matrix &to, bool is_hermitian, int64_t first,
                    int64_t end) {
    with_type(to.type, [&](auto value) {
        using T = decltype(value);
        if constexpr (kIsComplex<T>)
            if (is_hermitian) return mirror_tiles<T, true>(from, to, first, end);
        mirror_tiles<T, false>(from, to, first, end);
    });
}

} // namespace blasgpu
