#include "cuda/kernels/sm90/gemm_split.hpp"

#include "cuda/kernels/sm90/split_format.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

// The count of fallbacks comes first, and leaves the operands aligned.
constexpr size_t kHeaderBytes = 256;

int64_t panels(int64_t lines) { return ceil_div(lines, kPanelLines); }

size_t block_bytes(int64_t lines, int64_t k) {
    return panels(lines) * ceil_div(k, kBlockDepth) * sizeof(PackedBlock);
}

size_t operand_bytes(int64_t lines, int64_t k) {
    return block_bytes(lines, k) + panels(lines) * kPanelLines * sizeof(LineInfo);
}

PackedOperand operand_at(char *memory, int64_t lines, int64_t k) {
    return {reinterpret_cast<PackedBlock *>(memory),
            reinterpret_cast<LineInfo *>(memory + block_bytes(lines, k)), int(panels(lines))};
}

} // namespace

void load_gemm_split() {
    load_pack();
    load_multiply();
    load_fallback();
}

size_t split_scratch_bytes(int64_t m, int64_t n, int64_t k) {
    return kHeaderBytes + operand_bytes(m, k) + operand_bytes(n, k) +
           panels(m) * panels(n) * sizeof(TileMarks);
}

Fallbacks launch_gemm_split(cudaStream_t stream, const Gemm &gemm, char *scratch,
                            int multiprocessors, Reuse reuse) {
    const int64_t m = gemm.m(), n = gemm.n(), k = gemm.k();
    auto *count = reinterpret_cast<unsigned long long *>(scratch);
    char *a_memory = scratch + kHeaderBytes, *b_memory = a_memory + operand_bytes(m, k);
    auto *marks = reinterpret_cast<TileMarks *>(b_memory + operand_bytes(n, k));
    const SplitGemm split{DeviceGemm(gemm),
                          operand_at(a_memory, m, k),
                          operand_at(b_memory, n, k),
                          int(ceil_div(k, kBlockDepth)),
                          marks,
                          count,
                          reuse};
    launch_pack(stream, split);
    launch_multiply(stream, split, multiprocessors);
    launch_fallback(stream, split);
    return {count, panels(m) * panels(n)};
}

} // namespace blasgpu::cuda::sm90
