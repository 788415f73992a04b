#include "cuda/kernels/gemm/formats/dense_lines.hpp"
#include "cuda/kernels/gemm/formats/real_lines.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kPackThreads = 256, kLineChunkBytes = 32;

// Each thread moves one chunk. A warp reads along the operand's runs, and writes whole sectors.
template <class T, bool KMajor>
__device__ void pack_chunk(const LineSet<T> &operand, Side side, int64_t k, const Matrix &to) {
    using Reader = LineReader<T, KMajor>;
    const int64_t chunks = to.ld / Reader::kReals, lines = to.rows;
    const int64_t index = int64_t(blockIdx.x) * kPackThreads + threadIdx.x;
    const int64_t item = index / (chunks * lines), in_item = index - item * (chunks * lines);
    if (item >= to.count) return;
    // Unless lines are adjacent, a warp takes one chunk from each of a bundle of them.
    const int64_t first_line = KMajor ? in_item / chunks : in_item / (32 * chunks) * 32;
    const int64_t bundle = KMajor ? 1 : min(lines - first_line, int64_t(32));
    const int64_t in_bundle = in_item - first_line * chunks;
    const int64_t line = first_line + in_bundle % bundle, chunk = in_bundle / bundle;

    struct alignas(16) Chunk {
        RealOf<T> reals[Reader::kReals];
    } values;
    Reader(operand, side, k, item, line, chunks).read(chunk, values.reals);
    static_cast<Chunk *>(to.data)[(item * lines + line) * chunks + chunk] = values;
}

template <class T>
__global__ void __launch_bounds__(kPackThreads)
    pack_lines(const BLASGPU_GRID_CONSTANT LineSet<T> operand, Side side, int64_t k, Matrix to) {
    let_next_kernel_start();
    wait_for_previous_kernel();
    if (operand.k_major)
        pack_chunk<T, true>(operand, side, k, to);
    else
        pack_chunk<T, false>(operand, side, k, to);
}

// The packed form of one side, as the rows of a matrix.
Matrix packed_form(const GemmShape &shape, blasgpu_type type, Side side, void *memory = nullptr) {
    const GemmShape real = real_shape(shape, type);
    Matrix lines{memory, is_half(type) ? type : BLASGPU_TYPE_F32,
                 side == Side::kA ? real.m : real.n, real.k};
    lines.ld = round_up(real.k, kLineChunkBytes / size_of(lines.type));
    lines.row_major = true;
    lines.count = shape.count;
    lines.stride = lines.rows * lines.ld;
    return lines;
}

size_t bytes_of(const Matrix &packed) {
    return round_up(packed.count * packed.stride * size_of(packed.type), 256);
}

Matrix lines_of(const Gemm &gemm, Side side) {
    return side == Side::kA ? gemm.a : gemm.b.transposed();
}

Matrix packed_form(const Gemm &gemm, Side side, void *memory = nullptr) {
    return packed_form({gemm.m(), gemm.n(), gemm.k(), lines_of(gemm, side).count},
                       gemm.compute_type, side, memory);
}

bool needs_packing(const Matrix &lines) {
    return is_complex(lines.type) || !has_readable_runs(lines) ||
           (!is_half(lines.type) && !lines.row_major);
}

Matrix readable_lines(const KernelCall &call, Side side, char *&room) {
    const Matrix lines = lines_of(call.gemm, side);
    if (!needs_packing(lines)) return lines;
    const Matrix packed = packed_form(call.gemm, side, room);
    room += bytes_of(packed);
    with_compute_type(call.choice.type, [&](auto value) {
        using T = decltype(value);
        if constexpr (sizeof(PartOf<T>) < 8)
            Launch::following(call, ceil_div(bytes_of(packed) / kLineChunkBytes, kPackThreads),
                              kPackThreads)(kPortable<pack_lines<T>>, LineSet<T>(lines), side,
                                            call.gemm.k(), packed);
    });
    return packed;
}

} // namespace

size_t dense_packed_bytes(const Gemm &gemm) {
    size_t bytes = 0;
    for (const Side side : {Side::kA, Side::kB})
        if (needs_packing(lines_of(gemm, side))) bytes += bytes_of(packed_form(gemm, side));
    return bytes;
}

size_t most_dense_packed_bytes(const GemmShape &shape, blasgpu_type type) {
    return bytes_of(packed_form(shape, type, Side::kA)) +
           bytes_of(packed_form(shape, type, Side::kB));
}

DenseLines dense_lines(const KernelCall &call) {
    char *room = call.packed;
    const Matrix a = readable_lines(call, Side::kA, room);
    return {a, readable_lines(call, Side::kB, room)};
}

} // namespace blasgpu::cuda
