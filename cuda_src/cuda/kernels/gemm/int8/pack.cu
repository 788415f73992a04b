// Scales lines, rounds them to integers, and writes a plane of residues for each product.
#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/int8/residues.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::int8 {
namespace {

constexpr int kThreads = kBundleLines * kChunks;

template <class T>
struct Packing {
    LineSet<T> lines;
    Survey survey;
    PackedLines packed;
    const Verdict *verdict;
    int k;
    Divisor blocks_in_run; // neighbouring blocks of threads read neighbouring memory
    Moduli moduli;
};

template <class Value>
__device__ uint4 chunk_of(const Modulus &modulus, Value value) {
    const auto at = [&](int i) { return centred_residue(value(i), modulus); };
    const auto word = [&](int i) { return lowest_bytes(at(i), at(i + 1), at(i + 2), at(i + 3)); };
    return {word(0), word(4), word(8), word(12)};
}

template <class T>
__global__ void __launch_bounds__(kThreads, 4 / kParts<T>)
    pack_residues(const BLASGPU_GRID_CONSTANT Packing<T> packing) {
    const Reader reader;
    const int in_run = packing.blocks_in_run.remainder(blockIdx.x),
              run = packing.blocks_in_run.quotient(blockIdx.x);
    const int line = packing.packed.first_line +
                     (packing.lines.k_major ? run : in_run) * kBundleLines + reader.line;
    const int chunk = (packing.lines.k_major ? in_run : run) * kChunks + reader.turn;
    wait_for_previous_kernel();
    let_next_kernel_start();
    const int moduli = packing.verdict->moduli;
    if (moduli == 0) return;

    T values[kChunkBytes];
    load_values(values, packing.lines, line, Reader::first_k(chunk), Reader::kChunkStep, packing.k);
    const int shift = packing.survey.shift(packing.verdict->level, line);
    uint64_t integers[kChunkBytes][kParts<T>];
#pragma unroll
    for (int i = 0; i < kChunkBytes; ++i)
#pragma unroll
        for (int part = 0; part < kParts<T>; ++part)
            integers[i][part] =
                biased_integer(part_of(values[i], part), shift, part && packing.lines.conjugated);

    uint4 *to = packing.packed.chunk(line, chunk);
    const int64_t pitch = packing.packed.plane_pitch() * (sizeof(Block) / sizeof(uint4));
#pragma unroll 1
    for (int index = 0; index < moduli; ++index, to += kParts<T> * pitch) {
        const Modulus &modulus = packing.moduli.at[index];
        const auto part = [&](int i, int which) {
            return folded(integers[i][which], modulus, which);
        };
        if constexpr (kIsComplex<T>) {
            const uint32_t lift = 2048 * modulus.value;
            to[0] = chunk_of(modulus, [&](int i) { return part(i, 0) + part(i, 1); });
            to[pitch] = chunk_of(modulus, [&](int i) { return part(i, 0) - part(i, 1) + lift; });
        } else {
            to[0] = chunk_of(modulus, [&](int i) { return part(i, 0); });
        }
    }
}

template <class T>
void launch(const KernelCall &call, const Int8Plan &plan, const Guard &guard, bool of_a,
            const PackedLines &packed) {
    const LineSet<T> lines(of_a ? call.gemm.a : call.gemm.b.transposed());
    const int64_t bundles = packed.lines / kBundleLines;
    const Packing<T> packing{lines,
                             of_a ? guard.a : guard.b,
                             packed,
                             guard.verdict,
                             int(call.gemm.k()),
                             Divisor(lines.k_major ? plan.k_blocks : bundles),
                             tables_for(plan).moduli};
    Launch::following(call, bundles * plan.k_blocks, kThreads)(kPortable<pack_residues<T>>,
                                                               packing);
}

} // namespace

void launch_pack(const KernelCall &call, const Int8Plan &plan, const Guard &guard, bool of_a,
                 const PackedLines &packed) {
    (plan.reals == 1 ? launch<double> : launch<ComplexDouble>)(call, plan, guard, of_a, packed);
}

} // namespace blasgpu::cuda::int8
