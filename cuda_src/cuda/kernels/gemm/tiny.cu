// Batches of tiny products, in plain multiply-adds, for any GPU.
//
// These are bound by memory, and one product is too little for a block. So a block takes several,
// and reads and writes their elements in the order in which they lie, whatever the shape.
#include <cuda_pipeline_primitives.h>

#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/plan/tiny_plan.hpp"

namespace blasgpu::cuda {
namespace {

template <class T>
constexpr int kSide = tiny_patch_side(sizeof(T));

// A column or a row of a patch, which moves in the widest loads.
template <class T>
struct alignas(Four<T>) Line {
    T at[kSide<T>];
};

template <class T>
constexpr int kThreads = tiny_threads(sizeof(T));

// Few enough that many blocks wait for memory at once.
template <class T>
constexpr int kRegisters = sizeof(T) <= 4   ? 56
                           : sizeof(T) == 8 ? 96
                                            : 64;

// Shares out the elements of a block's matrices. A thread keeps one position and goes from item to
// item, so that its addresses need only additions.
class Walk {
public:
    Walk(unsigned run_length, unsigned runs, unsigned threads)
        : run_length_(run_length), positions_(run_length * runs),
          items_abreast_(std::max(threads / positions_.value(), 1u)) {}

    __device__ unsigned item_step() const { return items_abreast_; }

    // Calls `body(first item, run, place in the run)` for each of this thread's positions.
    template <class Body>
    __device__ void for_each_position(Body body) const {
        const unsigned item = positions_.quotient(threadIdx.x);
        if (item >= items_abreast_) return;
#pragma unroll 1
        for (unsigned at = positions_.remainder(threadIdx.x); at < positions_.value();
             at += blockDim.x)
            body(item, run_length_.quotient(at), run_length_.remainder(at));
    }

private:
    Divisor run_length_, positions_;
    unsigned items_abreast_;
};

// Some values of k of an operand, in shared memory as [k][item][line].
struct Slab {
    Walk walk;
    unsigned item_pitch, k_pitch;
};

struct Layout {
    unsigned items, depth;
    Slab a, b;
    Divisor patches_down, patches_across;
    // The sums go out as [column of a patch][thread][row of a patch].
    Walk d;
    unsigned sums_pitch;
};

// What lies beyond `depth` or the last line is left out, since it reaches no sum that is written.
template <class T>
__device__ void start_loading(T *memory, const Slab &slab, const LineSet<T> &operand,
                              int64_t first_item, unsigned items, int64_t first_k, unsigned depth) {
    const T *first = operand.at(first_item, 0, first_k);
    const unsigned step = slab.walk.item_step();
    slab.walk.for_each_position([&](unsigned item, unsigned run, unsigned in_run) {
        const unsigned k = operand.k_major ? in_run : run, line = operand.k_major ? run : in_run;
        if (k >= depth) return;
        const T *from = first + item * operand.stride + run * operand.ld + in_run;
        T *to = memory + k * slab.k_pitch + item * slab.item_pitch + line;
#pragma unroll 4
        for (; item < items; from += step * operand.stride, to += step * slab.item_pitch) {
            if constexpr (kIsHalf<T>)
                *to = *from; // too small for an asynchronous copy
            else
                __pipeline_memcpy_async(to, from, sizeof(T));
            item += step;
        }
    });
}

template <class Stored>
__device__ void write_items(const SumOf<Stored> *finished, const Layout &layout, unsigned items,
                            const Target<Stored> &first, int64_t c_stride, int64_t d_stride) {
    constexpr int batch = kSide<Stored>;
    const unsigned step = layout.d.item_step();
    const unsigned item_pitch = layout.patches_across.value() * layout.a.item_pitch;
    layout.d.for_each_position([&](unsigned item, unsigned col, unsigned row) {
        Target<Stored> target = first.from(row, col);
        target.c += item * c_stride, target.d += item * d_stride;
        const auto *sum = finished + col % kSide<Stored> * layout.sums_pitch + item * item_pitch +
                          col / kSide<Stored> * layout.a.item_pitch + row;
#pragma unroll 1
        for (; item < items; item += batch * step, sum += batch * step * item_pitch) {
            const auto place = [&](int i) -> typename Target<Stored>::Place {
                return {item + i * step < items, i * step * c_stride, i * step * d_stride};
            };
            target.template write<batch>(place, [&](int i) {
                return place(i).exists ? sum[i * step * item_pitch] : SumOf<Stored>{};
            });
            target.c += batch * step * c_stride, target.d += batch * step * d_stride;
        }
    });
}

template <class T>
__global__ void __maxnreg__(kRegisters<T>) gemm_tiny(const BLASGPU_GRID_CONSTANT DeviceGemm<T> gemm,
                                                     const BLASGPU_GRID_CONSTANT Layout layout) {
    using Sum = SumOf<T>;
    extern __shared__ __align__(16) char shared[];
    T *const a = reinterpret_cast<T *>(shared), *const b = a + layout.depth * layout.a.k_pitch;
    const int64_t first_item = int64_t(blockIdx.x) * layout.items;
    const unsigned items = min(gemm.count - first_item, int64_t(layout.items));
    // These two count patches, through all of the block's items.
    const unsigned col = layout.patches_down.quotient(threadIdx.x);
    const unsigned item = layout.patches_across.quotient(col);
    const unsigned row =
        item * layout.patches_down.value() + layout.patches_down.remainder(threadIdx.x);
    let_next_kernel_start();
    wait_for_previous_kernel();

    Line<Sum> sums[kSide<T>] = {};
    for (int64_t first_k = 0; first_k < gemm.k; first_k += layout.depth) {
        const unsigned depth = min(gemm.k - first_k, int64_t(layout.depth));
        start_loading(a, layout.a, gemm.a, first_item, items, first_k, depth);
        start_loading(b, layout.b, gemm.b, first_item, items, first_k, depth);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
#pragma unroll 4
        for (unsigned k = 0; k < (item < items ? depth : 0); ++k) {
            const Line<T> rows = reinterpret_cast<Line<T> *>(a + k * layout.a.k_pitch)[row];
            const Line<T> cols = reinterpret_cast<Line<T> *>(b + k * layout.b.k_pitch)[col];
#pragma unroll
            for (int e = 0; e < kSide<T> * kSide<T>; ++e) {
                Sum &sum = sums[e / kSide<T>].at[e % kSide<T>];
                sum = multiply_add(
                    conjugate_if(gemm.a.conjugated, convert<Sum>(rows.at[e % kSide<T>])),
                    conjugate_if(gemm.b.conjugated, convert<Sum>(cols.at[e / kSide<T>])), sum);
            }
        }
        __syncthreads();
    }

    Sum *const finished = reinterpret_cast<Sum *>(shared);
#pragma unroll
    for (int j = 0; j < kSide<T>; ++j)
        reinterpret_cast<Line<Sum> *>(finished + j * layout.sums_pitch)[threadIdx.x] = sums[j];
    __syncthreads();
    with_target(gemm, {0, 0, 0, 0, gemm.k, Piece::kWhole}, [&](auto first) {
        first.c += first_item * gemm.c.stride, first.d += first_item * gemm.d.stride;
        write_items(finished, layout, items, first, gemm.c.stride, gemm.d.stride);
    });
}

// The least pitch from `least` on with which runs that are `spacing` long follow each other around
// the banks.
template <class T>
unsigned spread(unsigned least, unsigned spacing) {
    return least + (spacing - least) % (128 / sizeof(T));
}

template <class T>
Slab slab_for(const Matrix &lines, const TinyGroup &group) {
    const unsigned item_pitch = round_up(lines.rows, kSide<T>);
    return {lines.row_major ? Walk(group.depth, lines.rows, kThreads<T>)
                            : Walk(lines.rows, group.depth, kThreads<T>),
            item_pitch,
            spread<T>(group.items * item_pitch, lines.row_major ? kSide<T> : item_pitch)};
}

template <class T>
void launch(const KernelCall &call) {
    const Gemm &gemm = call.gemm;
    const TinyGroup group(gemm.shape(), call.choice.type);
    const Slab a = slab_for<T>(gemm.a, group), b = slab_for<T>(gemm.b.transposed(), group);
    const Layout layout{unsigned(group.items),
                        unsigned(group.depth),
                        a,
                        b,
                        Divisor(a.item_pitch / kSide<T>),
                        Divisor(b.item_pitch / kSide<T>),
                        Walk(gemm.m(), gemm.n(), kThreads<T>),
                        spread<SumOf<T>>(kThreads<T> * kSide<T>, a.item_pitch)};
    const size_t shared_bytes = std::max(group.depth * (a.k_pitch + b.k_pitch) * sizeof(T),
                                         kSide<T> * layout.sums_pitch * sizeof(SumOf<T>));
    Launch::following(call, ceil_div(gemm.d.count, group.items), kThreads<T>,
                      shared_bytes)(kPortable<gemm_tiny<T>>, DeviceGemm<T>(call), layout);
}

} // namespace

void launch_tiny(const KernelCall &call) {
    with_compute_type(call.choice.type, [&](auto value) { launch<decltype(value)>(call); });
}

} // namespace blasgpu::cuda
