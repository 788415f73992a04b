// Step 1 of the split-precision product: scale, split, screen and lay out A and B.
//
// A line's scale depends on all of it, so the data is swept twice. A cluster takes a bundle of
// lines, and its blocks share out the k range, so that each block's part is still in cache for the
// second sweep and the operands are read from memory little more than once.
#include <cooperative_groups.h>

#include "cuda/kernels/sm90/split_format.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

constexpr int kThreads = 512;
constexpr int kBundleLines = 32;
constexpr int kPanelBundles = kPanelLines / kBundleLines;
constexpr int kThreadsPerLine = kThreads / kBundleLines;
constexpr int kBatchChunks = 4; // a thread has this many loads of a chunk in flight
constexpr int kBlockBatchChunks = kThreadsPerLine * kBatchChunks;
constexpr int kMostClusterBlocks = 8;

struct Survey {
    uint32_t largest; // the bits of a magnitude, which order like integers with NaN on top
    uint32_t nonzeros;
};

__device__ float root_scale(Survey survey) {
    constexpr uint32_t infinity = 0x7f800000;
    if (survey.nonzeros == 0) return 0;
    if (survey.largest >= infinity) return NAN;
    int exponent; // the largest magnitude is in [2^(exponent - 1), 2^exponent)
    const float fraction = frexpf(__uint_as_float(survey.largest), &exponent);
    // A line of an identity or permutation must copy all 24 bits of the other operand.
    if (survey.nonzeros == 1 && fraction == 0.5f) return NAN;
    return ldexpf(1, (exponent - 1 - kLeastTopExponent) >> 1);
}

// Returns how many of the values are tiny.
__device__ uint32_t split_chunk(const float (&values)[kChunkDepth], float inverse_root,
                                Chunk &hi_out, Chunk &lo_out) {
    Chunk hi, lo;
    uint32_t tiny = 0;
#pragma unroll
    for (int i = 0; i < kChunkDepth; i += 2) {
        const float x = values[i] * inverse_root * inverse_root;
        const float y = values[i + 1] * inverse_root * inverse_root;
        tiny += (values[i] != 0 && fabsf(x) < kTinyBelow) +
                (values[i + 1] != 0 && fabsf(y) < kTinyBelow);
        hi.pairs[i / 2] = __floats2half2_rn(x, y);
        const float2 rounded = __half22float2(hi.pairs[i / 2]);
        lo.pairs[i / 2] = __floats2half2_rn((x - rounded.x) * kLoScale, (y - rounded.y) * kLoScale);
    }
    *reinterpret_cast<uint4 *>(&hi_out) = *reinterpret_cast<const uint4 *>(&hi);
    *reinterpret_cast<uint4 *>(&lo_out) = *reinterpret_cast<const uint4 *>(&lo);
    return tiny;
}

template <class T, bool KMajor>
__device__ void pack_bundle(const SplitGemm<T> &split, Side side, int bundle,
                            Survey (&surveys)[kBundleLines], float (&inverse_roots)[kBundleLines]) {
    const auto cluster = cooperative_groups::this_cluster();
    const LineSet<T> &operand = side == Side::kA ? split.gemm.a : split.gemm.b;
    const PackedOperand &packed = side == Side::kA ? split.a : split.b;
    // Either way, a warp reads and writes whole 128-byte segments.
    const int bundle_line = KMajor ? threadIdx.x / 4 % kBundleLines : threadIdx.x % kBundleLines;
    const int place_in_line = KMajor ? threadIdx.x % 4 + threadIdx.x / (4 * kBundleLines) * 4
                                     : threadIdx.x / kBundleLines;
    const int64_t line = int64_t(bundle) * kBundleLines + bundle_line;

    const int chunks = split.k_blocks * kBlockChunks;
    const int share = round_up(ceil_div(chunks, cluster.num_blocks()), kBlockChunks);
    const int begin = cluster.block_rank() * share, end = min(begin + share, chunks);
    const unsigned item = unsigned(bundle) / (packed.panels * kPanelBundles);
    const LineReader<T, KMajor> reader(operand, side, split.gemm.k, item,
                                       line - int64_t(item) * packed.panels * kPanelLines, end);
    float values[kBatchChunks][kChunkDepth];
    const auto read_batch = [&](int first) {
#pragma unroll
        for (int i = 0; i < kBatchChunks; ++i) reader.read(first + i * kThreadsPerLine, values[i]);
    };

    // The first sweep finds each line's largest magnitude.
    if (threadIdx.x < kBundleLines) surveys[threadIdx.x] = {};
    __syncthreads();
    Survey mine{};
    int first = begin + place_in_line;
    for (;; first += kBlockBatchChunks) {
        read_batch(first);
#pragma unroll
        for (const auto &chunk : values) {
#pragma unroll
            for (const float value : chunk) {
                mine.largest = max(mine.largest, __float_as_uint(value) & 0x7fffffff);
                mine.nonzeros += value != 0;
            }
        }
        if (first + kBlockBatchChunks >= end) break;
    }
    atomicMax(&surveys[bundle_line].largest, mine.largest);
    atomicAdd(&surveys[bundle_line].nonzeros, mine.nonzeros);
    if (cluster.block_rank() == 0 && place_in_line == 0) packed.lines[line].doubts = 0;
    cluster_sync();

    if (threadIdx.x < kBundleLines) {
        Survey whole{};
#pragma unroll
        for (unsigned block = 0; block < kMostClusterBlocks; ++block) {
            if (block >= cluster.num_blocks()) continue;
            const Survey part = *cluster.map_shared_rank(&surveys[threadIdx.x], block);
            whole = {max(whole.largest, part.largest), whole.nonzeros + part.nonzeros};
        }
        const float root = root_scale(whole);
        inverse_roots[threadIdx.x] = root > 0 ? 1 / root : 0;
        if (cluster.block_rank() == 0) {
            LineInfo &info = packed.lines[int64_t(bundle) * kBundleLines + threadIdx.x];
            info.root_scale = root;
            if (isnan(root)) atomicAdd(&info.doubts, 1);
        }
    }
    // No block may leave while another still reads its survey.
    cluster_arrive();
    __syncthreads();

    // The second sweep splits. It runs backwards, because the last batch is still in registers and
    // the ones before it in cache.
    PackedBlock *panel = packed.blocks + line / kPanelLines * split.k_blocks;
    const float inverse_root = inverse_roots[bundle_line];
    uint32_t tiny = 0;
    for (;;) {
#pragma unroll
        for (int i = 0; i < kBatchChunks; ++i) {
            const unsigned chunk = first + i * kThreadsPerLine;
            if (int(chunk) >= end) continue;
            PackedBlock &block = panel[chunk / kBlockChunks];
            tiny += split_chunk(values[i], inverse_root,
                                block.hi[chunk % kBlockChunks][line % kPanelLines],
                                block.lo[chunk % kBlockChunks][line % kPanelLines]);
        }
        if ((first -= kBlockBatchChunks) < begin) break;
        read_batch(first);
    }
    if (tiny > 0) atomicAdd(&packed.lines[line].doubts, tiny);
    cluster_wait();
}

template <class T>
__global__ void __launch_bounds__(kThreads, 2)
    split_pack(const __grid_constant__ SplitGemm<T> split) {
    __shared__ Survey surveys[kBundleLines];
    __shared__ float inverse_roots[kBundleLines];
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (blockIdx.x == 0 && threadIdx.x == 0 && !split.reuse.fallback_count)
        *split.fallback_count = 0;
    const int a_bundles = split.a_panels_to_pack() * kPanelBundles;
    const int index = blockIdx.x / cooperative_groups::this_cluster().num_blocks();
    const bool is_a = index < a_bundles;
    const Side side = is_a ? Side::kA : Side::kB;
    const int bundle = is_a ? index : index - a_bundles;
    if (is_a ? split.gemm.a.k_major : split.gemm.b.k_major)
        pack_bundle<T, true>(split, side, bundle, surveys, inverse_roots);
    else
        pack_bundle<T, false>(split, side, bundle, surveys, inverse_roots);
}

} // namespace

void load_pack() {
    load(split_pack<float>);
    load(split_pack<ComplexFloat>);
}

template <class T>
void launch_pack(const KernelCall &call, const SplitGemm<T> &split) {
    int cluster_blocks = 1;
    while (cluster_blocks < kMostClusterBlocks &&
           cluster_blocks * kBlockBatchChunks < split.k_blocks * kBlockChunks)
        cluster_blocks *= 2;
    const int64_t panels = split.a_panels_to_pack() + int64_t(split.b.panels) * split.b.items;
    Launch::following(call, panels * kPanelBundles * cluster_blocks, kThreads, 0,
                      cluster_blocks)(split_pack<T>, split);
}

template void launch_pack(const KernelCall &, const SplitGemm<float> &);
template void launch_pack(const KernelCall &, const SplitGemm<ComplexFloat> &);

} // namespace blasgpu::cuda::sm90
