// Queues the three kernels of the split-precision product: pack, multiply and fall back.
#include "cuda/kernels/sm90/split_format.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

// The count of fallbacks comes first, and leaves the operands aligned.
constexpr size_t kHeaderBytes = 256;

int64_t panels(int64_t lines) { return ceil_div(lines, kPanelLines); }

size_t block_bytes(int64_t panel_count, int64_t k) {
    return panel_count * ceil_div(k, kBlockDepth) * sizeof(PackedBlock);
}

size_t operand_bytes(int64_t panel_count, int64_t k) {
    return block_bytes(panel_count, k) + panel_count * kPanelLines * sizeof(LineInfo);
}

// Takes its memory from the front of `room`.
PackedOperand place_operand(char *&room, int64_t lines, int64_t k, int64_t items) {
    const int64_t count = panels(lines) * items;
    const PackedOperand packed{reinterpret_cast<PackedBlock *>(room),
                               reinterpret_cast<LineInfo *>(room + block_bytes(count, k)),
                               int(panels(lines)), int(items)};
    room += operand_bytes(count, k);
    return packed;
}

template <class T>
Fallbacks launch(const KernelCall &call, Reuse reuse) {
    const GemmShape real = real_shape(call.gemm.shape(), call.choice.type);
    auto *count = reinterpret_cast<unsigned long long *>(call.packed);
    char *room = call.packed + kHeaderBytes;
    const PackedOperand a = place_operand(room, real.m, real.k, call.gemm.a.count);
    const PackedOperand b = place_operand(room, real.n, real.k, call.gemm.b.count);
    const SplitGemm<T> split{DeviceGemm<T>(call),
                             a,
                             b,
                             int(ceil_div(real.k, kBlockDepth)),
                             reinterpret_cast<TileMarks *>(room),
                             count,
                             reuse};
    launch_pack(call, split);
    launch_multiply(call, split);
    launch_fallback(call, split);
    const int64_t tiles = call.choice.triangle.place == Triangle::kInResult
                              ? kSplitClusterBlocks * call.choice.division.tiles()
                              : int64_t(a.panels) * b.panels * real.count;
    return {count, kFallbacksPerTile * tiles};
}

} // namespace

void load_split() {
    load_pack();
    load_multiply();
    load_fallback();
}

size_t split_packed_bytes(const GemmShape &shape, blasgpu_type type) {
    const GemmShape real = real_shape(shape, type);
    const int64_t a_panels = panels(real.m), b_panels = panels(real.n);
    const int64_t marks = round_up(a_panels, kSplitClusterBlocks) * b_panels * real.count +
                          kSplitClusterBlocks * Division::kMostPartialTiles;
    return kHeaderBytes + operand_bytes((a_panels + b_panels) * real.count, real.k) +
           round_up(marks * sizeof(TileMarks), 256);
}

Fallbacks launch_split(const KernelCall &call, Reuse reuse) {
    return is_complex(call.choice.type) ? launch<ComplexFloat>(call, reuse)
                                        : launch<float>(call, reuse);
}

} // namespace blasgpu::cuda::sm90
