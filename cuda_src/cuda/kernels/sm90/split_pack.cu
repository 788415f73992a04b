// Step 1 of the split-precision product: scale, split, screen and lay out A and B.
//
// A line's scale depends on all of it, so the data is swept twice. A cluster takes a bundle of
// lines, and its blocks share out the k range, so that each block's part is still in cache for the
// second sweep and the operands are read from memory little more than once.
#include <cooperative_groups.h>

#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/sm90/ptx.cuh"
#include "cuda/kernels/sm90/split_format.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

constexpr int kThreads = 512;
constexpr int kBundleLines = 32;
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

// One thread's view of one line. Everything beyond the operand reads as zero.
template <bool KMajor>
struct LineReader {
    const Operand &operand;
    int64_t line;
    int64_t depth;

    __device__ void read(int64_t chunk, float (&values)[kChunkDepth]) const {
        const int64_t k = chunk * kChunkDepth, step = KMajor ? 1 : operand.ld;
        const float *from = operand.data + (KMajor ? line * operand.ld : line) + k * step;
        const int count =
            line < operand.lines ? int(max(int64_t(0), min(depth - k, int64_t(kChunkDepth)))) : 0;
        if (KMajor && operand.vectorised && count == kChunkDepth) {
#pragma unroll
            for (int i = 0; i < kChunkDepth; i += 4) {
                const float4 group = __ldg(reinterpret_cast<const float4 *>(from + i));
                values[i] = group.x, values[i + 1] = group.y;
                values[i + 2] = group.z, values[i + 3] = group.w;
            }
        } else {
#pragma unroll
            for (int i = 0; i < kChunkDepth; ++i)
                values[i] = i < count ? __ldg(from + i * step) : 0;
        }
    }
};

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

template <bool KMajor>
__device__ void pack_bundle(const SplitGemm &split, const Operand &operand,
                            const PackedOperand &packed, int bundle,
                            Survey (&surveys)[kBundleLines], float (&inverse_roots)[kBundleLines]) {
    const auto cluster = cooperative_groups::this_cluster();
    // Either way, a warp reads and writes whole 128-byte segments.
    const int bundle_line = KMajor ? threadIdx.x / 4 % kBundleLines : threadIdx.x % kBundleLines;
    const int place_in_line = KMajor ? threadIdx.x % 4 + threadIdx.x / (4 * kBundleLines) * 4
                                     : threadIdx.x / kBundleLines;
    const int64_t line = int64_t(bundle) * kBundleLines + bundle_line;

    const int chunks = split.k_blocks * kBlockChunks;
    const int share = round_up(ceil_div(chunks, cluster.num_blocks()), kBlockChunks);
    const int begin = cluster.block_rank() * share, end = min(begin + share, chunks);
    const LineReader<KMajor> reader{operand, line, min(split.gemm.k, int64_t(end) * kChunkDepth)};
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

__global__ void __launch_bounds__(kThreads, 2) split_pack(const __grid_constant__ SplitGemm split) {
    __shared__ Survey surveys[kBundleLines];
    __shared__ float inverse_roots[kBundleLines];
    let_next_kernel_start();
    if (blockIdx.x == 0 && threadIdx.x == 0 && !split.reuse.fallback_count)
        *split.fallback_count = 0;
    const int a_bundles = split.a_panels_to_pack() * (kPanelLines / kBundleLines);
    const int index = blockIdx.x / cooperative_groups::this_cluster().num_blocks();
    const bool is_a = index < a_bundles;
    const Operand &operand = is_a ? split.gemm.a : split.gemm.b;
    const PackedOperand &packed = is_a ? split.a : split.b;
    const int bundle = is_a ? index : index - a_bundles;
    if (operand.k_major)
        pack_bundle<true>(split, operand, packed, bundle, surveys, inverse_roots);
    else
        pack_bundle<false>(split, operand, packed, bundle, surveys, inverse_roots);
}

} // namespace

void load_pack() { load(split_pack); }

void launch_pack(cudaStream_t stream, const SplitGemm &split) {
    int cluster_blocks = 1;
    while (cluster_blocks < kMostClusterBlocks &&
           cluster_blocks * kBlockBatchChunks < split.k_blocks * kBlockChunks)
        cluster_blocks *= 2;
    const int64_t bundles =
        (int64_t(split.a_panels_to_pack()) + split.b.panels) * (kPanelLines / kBundleLines);
    Launch launch{stream, bundles * cluster_blocks, kThreads};
    launch.cluster_blocks = cluster_blocks;
    launch(split_pack, split);
}

} // namespace blasgpu::cuda::sm90
