// Queues an FP16, BF16 or TF32 product, after packing any operand that TMA cannot read as it is.
#include "cuda/kernels/gemm/sm90/wgmma_recipe.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

using Recipes = Instances<WgmmaRecipe<__half, 256, 2>, WgmmaRecipe<__nv_bfloat16, 256, 2>, //
                          WgmmaRecipe<__half, 192, 2>, WgmmaRecipe<__nv_bfloat16, 192, 2>, //
                          WgmmaRecipe<__half, 128, 1>, WgmmaRecipe<__nv_bfloat16, 128, 1>, //
                          WgmmaRecipe<float, 256, 2>, WgmmaRecipe<float, 128, 1>,          //
                          WgmmaRecipe<ComplexFloat, 256, 2>>;

constexpr int kPackThreads = 256, kChunkBytes = 32;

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
    pack_lines(const __grid_constant__ LineSet<T> operand, Side side, int64_t k, Matrix to) {
    let_next_kernel_start();
    wait_for_previous_kernel();
    if (operand.k_major)
        pack_chunk<T, true>(operand, side, k, to);
    else
        pack_chunk<T, false>(operand, side, k, to);
}

bool needs_packing(const Matrix &lines) {
    return is_complex(lines.type) || !has_tensor_map(lines) ||
           (!is_half(lines.type) && !lines.row_major);
}

// The packed form of one side, as the rows of a matrix.
Matrix packed_form(const GemmShape &shape, blasgpu_type type, Side side, void *memory = nullptr) {
    const GemmShape real = real_shape(shape, type);
    Matrix lines{memory, is_half(type) ? type : BLASGPU_TYPE_F32,
                 side == Side::kA ? real.m : real.n, real.k};
    lines.ld = round_up(real.k, kChunkBytes / size_of(lines.type));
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

// Takes any memory that it needs from the front of `room`.
template <class T>
Matrix readable_lines(const KernelCall &call, Side side, char *&room) {
    const Matrix lines = lines_of(call.gemm, side);
    if (!needs_packing(lines)) return lines;
    const Matrix packed = packed_form(call.gemm, side, room);
    room += bytes_of(packed);
    Launch::following(call, ceil_div(bytes_of(packed) / kChunkBytes, kPackThreads),
                      kPackThreads)(pack_lines<T>, LineSet<T>(lines), side, call.gemm.k(), packed);
    return packed;
}

} // namespace

void load_wgmma() {
    Recipes::for_each([](auto recipe) {
        load(pack_lines<typename decltype(recipe)::Element>);
        load_main_loop<decltype(recipe)>();
    });
}

size_t wgmma_packed_bytes(const Gemm &gemm) {
    size_t bytes = 0;
    for (const Side side : {Side::kA, Side::kB})
        if (needs_packing(lines_of(gemm, side))) bytes += bytes_of(packed_form(gemm, side));
    return bytes;
}

size_t most_wgmma_packed_bytes(const GemmShape &shape, blasgpu_type type) {
    return bytes_of(packed_form(shape, type, Side::kA)) +
           bytes_of(packed_form(shape, type, Side::kB));
}

void launch_wgmma(const KernelCall &call) {
    Recipes::with_chosen(call.choice, [&](auto recipe) {
        using T = typename decltype(recipe)::Element;
        char *room = call.packed;
        const Matrix a = readable_lines<T>(call, Side::kA, room);
        const Matrix b = readable_lines<T>(call, Side::kB, room);
        const Matrix &d = call.gemm.d;
        const bool has_d_map = is_half(d.type) && has_whole_vectors(d) && has_tensor_map(d);
        const MappedGemm<T> problem{
            tensor_map(a),       tensor_map(b), has_d_map ? tensor_map(d) : CUtensorMap{},
            DeviceGemm<T>(call), has_d_map,     a.row_major,
            b.row_major};
        launch_main_loop<decltype(recipe)>(call, problem);
    });
}

} // namespace blasgpu::cuda::sm90
