// A product as the kernels see it. A and B are alike here: each is a set of lines of length k,
// the rows of A and the columns of B, and D(i, j) comes from A's line i and B's line j.
#pragma once

#include "cuda/kernels/factor.cuh"
#include "cuda/kernels/gemm/pieces.cuh"

namespace blasgpu::cuda {

// Calls `body` with the two flags as constants.
template <class Body>
__device__ void with_constants(bool first, bool second, Body body) {
    const std::true_type yes;
    const std::false_type no;
    if (first)
        second ? body(yes, yes) : body(yes, no);
    else
        second ? body(no, yes) : body(no, no);
}

// From the front of `room`.
template <class Item>
Item *take(char *&room, int64_t count) {
    char *const first = room + -reinterpret_cast<uintptr_t>(room) % alignof(Item);
    room = first + count * sizeof(Item);
    return reinterpret_cast<Item *>(first);
}

// Whether every run of every matrix starts on a 16-byte boundary.
inline bool has_aligned_runs(const Matrix &x) {
    return (x.address() | uint64_t(x.ld | x.stride) * size_of(x.type)) % 16 == 0;
}

// Whether they end on one too.
inline bool has_whole_vectors(const Matrix &x) {
    return has_aligned_runs(x) && x.run_length() * size_of(x.type) % 16 == 0;
}

template <class T>
struct LineSet {
    const T *data;
    int64_t lines;
    int64_t ld;
    int64_t stride; // from item to item of a batch
    bool k_major;   // a line is adjacent in memory; otherwise neighbouring lines are
    bool aligned_runs, whole_vectors;
    bool conjugated;

    // The rows of a matrix.
    explicit LineSet(const Matrix &matrix)
        : data(static_cast<const T *>(matrix.data)), lines(matrix.rows), ld(matrix.ld),
          stride(matrix.stride), k_major(matrix.row_major), aligned_runs(has_aligned_runs(matrix)),
          whole_vectors(has_whole_vectors(matrix)), conjugated(matrix.conjugated) {}

    __device__ const T *at(int64_t item, int64_t line, int64_t k) const {
        return data + item * stride + (k_major ? line * ld + k : k * ld + line);
    }
    // How many of `most` lines exist, from this one on.
    __device__ int lines_from(int64_t line, int most) const {
        return min(lines - line, int64_t(most));
    }
};

// C or D, which is column-major.
struct Output {
    void *data;
    int64_t ld, stride;

    explicit Output(const Matrix &x) : data(x.data), ld(x.ld), stride(x.stride) {}

    template <class Stored>
    __device__ Stored *at(int64_t item, int64_t row, int64_t col) const {
        return static_cast<Stored *>(data) + item * stride + col * ld + row;
    }
};

template <class T>
struct DeviceGemm {
    int64_t m, n, k, count;
    LineSet<T> a, b;
    Factor<SumOf<T>> alpha, beta;
    Output c, d;
    Epilogue epilogue;
    bool stores_sum_type; // C and D have it, even if T is a half type
    Pieces pieces;

    explicit DeviceGemm(const KernelCall &call) : DeviceGemm(call.gemm, Pieces(call)) {}

    // An alpha in device memory can turn out to be 0, and then A and B must not count.
    __device__ bool has_product() const { return k > 0 && !is_zero(alpha.get()); }

    template <class Body>
    __device__ void with_layouts(Body body) const {
        with_constants(a.k_major, b.k_major, body);
    }

private:
    DeviceGemm(const Gemm &gemm, const Pieces &pieces)
        : m(gemm.m()), n(gemm.n()), k(gemm.k()), count(gemm.d.count), a(gemm.a),
          b(gemm.b.transposed()), alpha(gemm.has_product() ? gemm.alpha : Scalar{}),
          beta(gemm.beta), c(gemm.c), d(gemm.d), epilogue(gemm.epilogue),
          stores_sum_type(!is_half(gemm.d.type)), pieces(pieces) {}
};

} // namespace blasgpu::cuda
