// One warp's part of a tile: where it reads its factors, and where it leaves its sums.
#pragma once

#include "cuda/kernels/gemm/fp64/layout.cuh"
#include "cuda/kernels/gemm/fp64/sums.cuh"
#include "cuda/kernels/gemm/operands.cuh"

namespace blasgpu::cuda::fp64 {

template <class I>
class Patch {
    using T = typename I::Element;
    static constexpr int kDown = I::kPatchRows / kAtomLines, kAcross = I::kPatchCols / kAtomLines;
    static constexpr int kAtoms = I::kMmaDepth / kAtomDepth;
    using Factors = fp64::Factors<T, kDown, kAcross, kAtoms>;
    using Sums = std::conditional_t<
        I::kHasThreeProducts, ThreeProductSums<kDown, kAcross>,
        std::conditional_t<kIsComplex<T>, ComplexSums<kDown, kAcross>, RealSums<kDown, kAcross>>>;

public:
    // A conj(B) = conj(conj(A) B), so only A is ever conjugated on its way in.
    __device__ explicit Patch(const DeviceGemm<T> &gemm)
        : conjugates_a_(gemm.a.conjugated != gemm.b.conjugated),
          conjugates_sums_(gemm.b.conjugated) {}

    __device__ static bool lies_outside(const DeviceGemm<T> &gemm, const Piece &piece) {
        // The vote tells the compiler that the warp stays together.
        return __all_sync(~0u, int64_t(piece.row) * I::kRows + first_row() >= gemm.m ||
                                   int64_t(piece.col) * I::kCols + first_col() >= gemm.n);
    }

    template <bool AKMajor, bool BKMajor>
    __device__ void read_factors(const typename I::Stage &stage) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j) read_b<BKMajor>(factors_, stage, j, 0);
#pragma unroll
        for (int i = 0; i < kDown; ++i) read_a<AKMajor>(factors_, stage, i, 0);
    }

    // Multiplies the factors at hand, and replaces them by those from `next_k` of this slice on.
    // There is no room for both sets, so each band of A is read as soon as its registers are free.
    template <bool AKMajor, bool BKMajor>
    __device__ void multiply_and_read(const typename I::Stage &stage, int next_k) {
        Factors next;
#pragma unroll
        for (int band = 0; band < kDown / 2; ++band) {
            sums_.add(factors_, band, conjugates_a_);
            read_a<AKMajor>(next, stage, 2 * band, next_k);
            read_a<AKMajor>(next, stage, 2 * band + 1, next_k);
#pragma unroll
            for (int j = 0; j < kAcross; ++j)
                if (j % (kDown / 2) == band) read_b<BKMajor>(next, stage, j, next_k);
        }
        factors_ = next;
    }

    // All of a stage, with nothing read ahead of it.
    template <bool AKMajor, bool BKMajor>
    __device__ void multiply_stage(const typename I::Stage &stage) {
        read_factors<AKMajor, BKMajor>(stage);
#pragma unroll
        for (int k = I::kMmaDepth; k < I::kSliceDepth; k += I::kMmaDepth)
            multiply_and_read<AKMajor, BKMajor>(stage, k);
#pragma unroll
        for (int band = 0; band < kDown / 2; ++band) sums_.add(factors_, band, conjugates_a_);
    }

    // Hands over kRoundCols of its columns.
    __device__ void store(typename I::Finished &finished, int round) const {
        const int col = warp_across() * I::kRoundCols + lane() % 4 * 2;
        const int row = first_row() + lane() / 4;
#pragma unroll
        for (int j = 0; j < I::kRoundCols; j += kAtomLines) {
#pragma unroll
            for (int i = 0; i < 2 * kDown; ++i) {
                const auto sum = sums_.at(i / 2, (round * I::kRoundCols + j) / kAtomLines, i % 2);
                finished[slice()][col + j + i % 2][row + i / 2 * kAtomLines] =
                    conjugate_if(conjugates_sums_, convert<T>(sum));
            }
        }
    }

private:
    __device__ static int lane() { return threadIdx.x % 32; }
    __device__ static int warp() { return threadIdx.x / 32; }
    __device__ static int slice() {
        return I::kSlices == 1 ? 0 : warp() / (I::kWarpsDown * I::kWarpsAcross);
    }
    __device__ static int warp_across() { return warp() / I::kWarpsDown % I::kWarpsAcross; }
    // Warps that are four apart share a tensor core. They take different rows as well as different
    // columns, so that half a tile takes half the time.
    __device__ static int first_row() {
        constexpr int flip = I::kWarpsDown * I::kWarpsAcross == 8 ? I::kWarpsDown / 2 : 0;
        return ((warp() % I::kWarpsDown) ^ (warp() / 4 * flip)) * I::kPatchRows;
    }
    __device__ static int first_col() { return warp_across() * I::kPatchCols; }

    template <bool KMajor>
    __device__ static void read_a(Factors &into, const typename I::Stage &stage, int i, int k) {
        read_atoms<I::kRows, KMajor>(into.a[i], stage.a, first_row(), i * kAtomLines, k);
    }
    template <bool KMajor>
    __device__ static void read_b(Factors &into, const typename I::Stage &stage, int j, int k) {
        read_atoms<I::kCols, KMajor>(into.b[j], stage.b, first_col(), j * kAtomLines, k);
    }

    template <int Lines, bool KMajor>
    __device__ static void read_atoms(T (&values)[kAtoms], const T *slab, int first_line, int line,
                                      int k) {
        using Layout = SlabLayout<I, Lines, KMajor>;
        const uint32_t first =
            Layout::offset(first_line + lane() / 4, slice() * I::kSliceDepth + lane() % 4);
#pragma unroll
        for (int atom = 0; atom < kAtoms; ++atom) {
            const uint32_t offset =
                Layout::moved(first, Layout::offset(line, k + atom * kAtomDepth));
            values[atom] =
                *reinterpret_cast<const T *>(reinterpret_cast<const char *>(slab) + offset);
        }
    }

    Factors factors_;
    Sums sums_;
    const bool conjugates_a_, conjugates_sums_;
};

} // namespace blasgpu::cuda::fp64
