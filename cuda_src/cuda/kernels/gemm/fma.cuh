// GEMM in plain IEEE multiply-adds, for any GPU.
//
// A block computes one tile of D. It walks along k in steps, and while it multiplies one step's
// slabs of A and B from shared memory, the next step's are on their way from global memory.
// Each thread keeps a patch of sums in registers.
#pragma once

#include "cuda/kernels/gemm/target.cuh"

namespace blasgpu::cuda::fma {

// A small tile has too few patches to occupy a block, so its warps form several slices, which each
// take a part of every step and add up their sums at the end.
template <class T, int Rows, int Cols, int Step, int Slices, int PatchRows, int PatchCols,
          int Blocks>
struct Tiling {
    using Element = T;
    using Sum = SumOf<T>;
    static constexpr int kRows = Rows, kCols = Cols, kStep = Step, kSlices = Slices;
    static constexpr int kPatchRows = PatchRows, kPatchCols = PatchCols;
    // A warp is 8 x 4 threads.
    static constexpr int kWarpRows = 8 * kPatchRows, kWarpCols = 4 * kPatchCols;
    static constexpr int kWarpsDown = Rows / kWarpRows, kWarpsAcross = Cols / kWarpCols;
    static constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross * Slices;
    static constexpr int kBlocksPerMultiprocessor = Blocks;
    static constexpr int kSliceDepth = Step / Slices;
    static_assert(Rows % kWarpRows == 0 && Cols % kWarpCols == 0 && kThreads % Rows == 0);
    static_assert(Step % 8 == 0 && kSliceDepth % 2 == 0);
};

template <class T>
using LargeTile = Tiling<T, 128, 128, 8, 1, 8, 16, 2>;
// For elements of 8 bytes.
template <class T>
using WideTile = Tiling<T, 64, 128, 8, 1, 8, 8, 2>;

// Single precision is fast enough to gain from a kernel for each pair of layouts.
enum Layouts { kNeitherKMajor = 0, kAKMajor = 1, kBKMajor = 2, kBothKMajor = 3, kAnyLayouts = 4 };

template <class T, class Body>
void for_each_layouts(Body body) {
    if constexpr (std::is_same_v<typename T::Element, float>) {
        body(std::integral_constant<Layouts, kNeitherKMajor>{});
        body(std::integral_constant<Layouts, kAKMajor>{});
        body(std::integral_constant<Layouts, kBKMajor>{});
        body(std::integral_constant<Layouts, kBothKMajor>{});
    } else {
        body(std::integral_constant<Layouts, kAnyLayouts>{});
    }
}

template <class T, class Body>
void with_layouts(const DeviceGemm<typename T::Element> &gemm, Body body) {
    const int given = gemm.a.k_major * kAKMajor | gemm.b.k_major * kBKMajor;
    for_each_layouts<T>([&](auto known) {
        if (known.value == given || known.value == kAnyLayouts) body(known);
    });
}

// One step of an operand. Four elements of padding spread transposing stores over all the banks.
template <class Sum, int Lines, int Step>
struct alignas(16) Slab {
    Sum at[Step][Lines + 4];
};

// Carries slabs from global memory through registers, in groups of four adjacent elements.
template <class T, int Lines>
class SlabLoader {
    using Element = typename T::Element;
    using Sum = typename T::Sum;

public:
    __device__ SlabLoader(const LineSet<Element> &operand, bool k_major, const Piece &piece,
                          int64_t first_line)
        : ld_(operand.ld), lines_(operand.lines_from(first_line, Lines)), k_major_(k_major),
          conjugated_(operand.conjugated), whole_groups_(operand.aligned_runs && lines_ == Lines),
          next_(operand.at(piece.item, first_line + thread_line(), piece.first_k + thread_k())) {}

    // Fetches the next step, of which `depth` exists. The rest reads as zeros.
    __device__ void fetch(int depth) {
        if (whole_groups_ && depth == T::kStep) {
#pragma unroll
            for (int g = 0; g < kGroups; ++g)
                groups_[g] = *reinterpret_cast<const Four<Element> *>(group_address(g));
        } else {
#pragma unroll
            for (int g = 0; g < kGroups; ++g) {
                const int lines_left = lines_ - thread_line();
                const int k_left = depth - thread_k() - g * kGroupSpacing;
                const int count =
                    k_major_ ? (lines_left > 0 ? k_left : 0) : (k_left > 0 ? lines_left : 0);
#pragma unroll
                for (int i = 0; i < 4; ++i)
                    groups_[g].at[i] = i < count ? group_address(g)[i] : Element{};
            }
        }
        next_ += along_k(T::kStep);
    }

    __device__ void store(Slab<Sum, Lines, T::kStep> &slab) const {
#pragma unroll
        for (int g = 0; g < kGroups; ++g) {
            const int k = thread_k() + g * kGroupSpacing, line = thread_line();
            Four<Sum> group;
#pragma unroll
            for (int i = 0; i < 4; ++i)
                group.at[i] = conjugate_if(conjugated_, convert<Sum>(groups_[g].at[i]));
            if (k_major_) {
#pragma unroll
                for (int i = 0; i < 4; ++i) slab.at[k + i][line] = group.at[i];
            } else {
                *reinterpret_cast<Four<Sum> *>(&slab.at[k][line]) = group;
            }
        }
    }

private:
    static constexpr int kGroups = Lines * T::kStep / 4 / T::kThreads;
    static constexpr int kGroupSpacing = T::kStep / kGroups; // along k, between one thread's groups
    // Neighbouring threads on one k-major line: two cover a 32-byte sector of floats.
    static constexpr int kAbreast = T::kThreads >= 2 * Lines ? 2 : 1;
    static_assert(kGroups >= 1 && kGroupSpacing % 4 == 0);

    __device__ int thread_line() const {
        return k_major_ ? threadIdx.x / kAbreast % Lines : threadIdx.x % (Lines / 4) * 4;
    }
    __device__ int thread_k() const {
        return k_major_ ? 4 * (threadIdx.x % kAbreast + threadIdx.x / (kAbreast * Lines) * kAbreast)
                        : threadIdx.x / (Lines / 4);
    }
    __device__ int64_t along_k(int k) const { return k_major_ ? k : k * ld_; }
    __device__ const Element *group_address(int g) const {
        return next_ + along_k(g * kGroupSpacing);
    }

    const int64_t ld_;
    const int lines_;
    const bool k_major_, conjugated_, whole_groups_;
    const Element *next_;
    Four<Element> groups_[kGroups];
};

template <class T>
struct SharedMemory {
    union {
        struct {
            Slab<typename T::Sum, T::kRows, T::kStep> a[2];
            Slab<typename T::Sum, T::kCols, T::kStep> b[2];
        };
        Slab<typename T::Sum, T::kRows, 16 * T::kWarpsAcross>
            finished[T::kSlices]; // indexed [column][row]
    };
};

// A thread's sums. Its rows and columns come in runs of four, so that each 16-byte read of shared
// memory is free of bank conflicts across the warp.
template <class T>
struct Patch {
    using Sum = typename T::Sum;
    static constexpr int kRowRunSpacing = 32, kColRunSpacing = 16;
    Sum sum[T::kPatchCols][T::kPatchRows] = {};

    __device__ static int warp() { return threadIdx.x / 32; }
    __device__ static int slice() {
        return T::kSlices == 1 ? 0 : warp() / (T::kWarpsDown * T::kWarpsAcross);
    }
    __device__ static int warp_across() { return warp() / T::kWarpsDown % T::kWarpsAcross; }
    // Lanes form 2 x 2 squares, the pattern in which shared memory serves most of them at once.
    __device__ static int lane_down() { return threadIdx.x % 32 / 4 % 4 * 2 + threadIdx.x % 2; }
    __device__ static int lane_across() { return threadIdx.x % 32 / 16 * 2 + threadIdx.x / 2 % 2; }
    __device__ static int first_row() {
        return warp() % T::kWarpsDown * T::kWarpRows + 4 * lane_down();
    }
    __device__ static int first_col() { return warp_across() * T::kWarpCols + 4 * lane_across(); }

    struct Factors {
        Sum a[T::kPatchRows], b[T::kPatchCols];
    };

    template <int Count>
    __device__ static void read_runs(Sum (&values)[Count], const Sum *from, int spacing) {
#pragma unroll
        for (int i = 0; i < Count; i += 4) {
            const Four<Sum> run = *reinterpret_cast<const Four<Sum> *>(from + i / 4 * spacing);
#pragma unroll
            for (int j = 0; j < 4; ++j) values[i + j] = run.at[j];
        }
    }

    __device__ static Factors read(const SharedMemory<T> &shared, int buffer, int k_in_slice) {
        const int k = slice() * T::kSliceDepth + k_in_slice;
        Factors factors;
        read_runs(factors.a, &shared.a[buffer].at[k][first_row()], kRowRunSpacing);
        read_runs(factors.b, &shared.b[buffer].at[k][first_col()], kColRunSpacing);
        return factors;
    }

    __device__ void add_outer_product(const Factors &factors) {
#pragma unroll
        for (int j = 0; j < T::kPatchCols; ++j) {
#pragma unroll
            for (int step = 0; step < T::kPatchRows; ++step) {
                // Back and forth, so that each multiply-add shares a factor with the one before.
                const int i = j % 2 ? T::kPatchRows - 1 - step : step;
                sum[j][i] = multiply_add(factors.a[i], factors.b[j], sum[j][i]);
            }
        }
    }
};

// Adds a piece's products to the patch, and calls after_step(k that is left) between steps.
// `row` counts in this kernel's tiles, which may be lower than the piece's.
template <class T, Layouts Known, class AfterStep>
__device__ void accumulate(Patch<T> &patch, SharedMemory<T> &shared,
                           const DeviceGemm<typename T::Element> &gemm, const Piece &piece, int row,
                           AfterStep after_step) {
    if (!gemm.has_product()) return;
    const bool a_k_major = Known == kAnyLayouts ? gemm.a.k_major : Known & kAKMajor;
    const bool b_k_major = Known == kAnyLayouts ? gemm.b.k_major : Known & kBKMajor;
    SlabLoader<T, T::kRows> a(gemm.a, a_k_major, piece, int64_t(row) * T::kRows);
    SlabLoader<T, T::kCols> b(gemm.b, b_k_major, piece, int64_t(piece.col) * T::kCols);
    const auto fetch = [&](int64_t k_left) {
        const int depth = k_left >= T::kStep ? T::kStep : int(k_left);
        a.fetch(depth);
        b.fetch(depth);
    };
    const auto publish = [&](int buffer) {
        a.store(shared.a[buffer]);
        b.store(shared.b[buffer]);
        __syncthreads();
    };

    fetch(piece.depth);
    publish(0);
    typename Patch<T>::Factors factors[2] = {patch.read(shared, 0, 0)};
    int buffer = 0;
    for (int64_t k_left = piece.depth; k_left > 0;) {
        k_left -= T::kStep;
        fetch(k_left); // past the end, this reads nothing
#pragma unroll
        for (int k = 0; k < T::kSliceDepth; ++k) {
            // Factors are read one k ahead, so the last k of a step looks into the next buffer.
            if (k == T::kSliceDepth - 1) publish(buffer ^= 1);
            factors[(k + 1) % 2] = patch.read(shared, buffer, (k + 1) % T::kSliceDepth);
            patch.add_outer_product(factors[k % 2]);
        }
        after_step(k_left);
    }
}

// The sums pass through shared memory, one run of columns at a time: there the slices meet in a
// fixed order, and the stores become contiguous whatever ldd is.
// It writes the elements for which `is_wanted(row, col)`.
template <class T, class Stored, class IsWanted>
__device__ void write_tile(const Patch<T> &patch, SharedMemory<T> &shared,
                           const Target<Stored> &target, IsWanted is_wanted) {
    using Sum = typename T::Sum;
    constexpr int columns_at_once = T::kThreads / T::kRows;
    constexpr int columns_each = 16 * T::kWarpsAcross / columns_at_once;
    const int row = threadIdx.x % T::kRows;

#pragma unroll
    for (int run = 0; run < T::kPatchCols / 4; ++run) {
        __syncthreads();
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            const Sum *sum = patch.sum[4 * run + j];
            Sum *column = shared.finished[patch.slice()]
                              .at[16 * patch.warp_across() + 4 * patch.lane_across() + j];
#pragma unroll
            for (int i = 0; i < T::kPatchRows; i += 4)
                *reinterpret_cast<Four<Sum> *>(column + patch.first_row() +
                                               i / 4 * patch.kRowRunSpacing) = {
                    {sum[i], sum[i + 1], sum[i + 2], sum[i + 3]}};
        }
        __syncthreads();

        constexpr int batch = columns_each < 8 ? columns_each : 8;
#pragma unroll 1
        for (int first = 0; first < columns_each; first += batch) {
            const auto slot = [&](int i) {
                return (first + i) * columns_at_once + threadIdx.x / T::kRows;
            };
            const auto place = [&](int i) {
                const int col = slot(i) / 16 * T::kWarpCols + 16 * run + slot(i) % 16;
                return target.place(row, col).only_if(is_wanted(row, col));
            };
            target.template write<batch>(place, [&](int i) {
                Sum sum = shared.finished[0].at[slot(i)][row];
#pragma unroll
                for (int slice = 1; slice < T::kSlices; ++slice)
                    sum = add(sum, shared.finished[slice].at[slot(i)][row]);
                return sum;
            });
        }
    }
}

} // namespace blasgpu::cuda::fma
