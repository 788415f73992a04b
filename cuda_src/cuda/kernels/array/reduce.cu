// A reduction along any axes. A block finds a few outputs, and its threads form slices that take
// the terms of each in turns. Long sums are also cut into parts, which a second launch joins. How
// they are shared out depends on the shape alone, so that the bits repeat.
#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kBlockBits = floor_log2(kBlockThreads);
using totals::Wide;

struct Shares {
    Shares(int64_t outputs, int64_t terms, bool terms_lie_close)
        : outputs(outputs), terms(terms), terms_lie_close(terms_lie_close) {
        constexpr int warp_bits = 5;
        const int most =
            terms_lie_close ? kBlockBits : kBlockBits - std::min(ceil_log2(outputs), warp_bits);
        slice_bits = std::min(ceil_log2(terms), most);
        groups = ceil_div(outputs, kBlockThreads >> slice_bits);
    }
    void cut_into_parts() {
        constexpr int64_t wanted_blocks = 1024, least_each = 8;
        parts = std::max<int64_t>(
            1, std::min(wanted_blocks / groups, (terms >> slice_bits) / least_each));
    }

    int64_t outputs, terms;
    bool terms_lie_close; // in memory, so that neighbouring threads should take those of one output
    int slice_bits;
    int64_t groups, parts = 1;
};

// Gives a thread's total to `finish(output, part, total)`, after `gather(output, first, step)` has
// found that of its slice.
template <class Total, class Gather, class Finish>
__device__ void share_out(const Shares &shares, Gather gather, Finish finish) {
    __shared__ Total of_thread[kBlockThreads];
    const int slices = 1 << shares.slice_bits, lanes = kBlockThreads / slices;
    const int slice = shares.terms_lie_close ? threadIdx.x % slices : threadIdx.x / lanes;
    const int lane = shares.terms_lie_close ? threadIdx.x / slices : threadIdx.x % lanes;
    const int64_t part = blockIdx.x % shares.parts,
                  output = blockIdx.x / shares.parts * lanes + lane;
    const bool exists = output < shares.outputs;
    follow_previous_kernel();
    Total &own = of_thread[slice * lanes + lane];
    own = exists ? gather(output, part * slices + slice, shares.parts * slices) : Total{};
    for (int gap = slices / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (slice < gap) own = own.join(of_thread[(slice + gap) * lanes + lane]);
    }
    if (exists && slice == 0) finish(output, part, own);
}

struct Array {
    explicit Array(const View &x) : data(x.data), type(x.type), conjugated(x.conjugated) {}

    __device__ Wide get(int64_t offset) const {
        const ComplexDouble value = data ? read(data, type, offset) : ComplexDouble{};
        return conjugate_if_wanted(conjugated, Wide{value.x, value.y});
    }
    __device__ void set(int64_t offset, Wide value) const {
        write(data, type, offset, {value.re, value.im});
    }

    void *data;
    blasgpu_type type;
    bool conjugated;
};

// The reduced axes come first in `axes`.
template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    reduce(Shares shares, Array out, Array x, Array y, Total *of_part, int reduced_count,
           const BLASGPU_GRID_CONSTANT Axes axes) {
    const auto start_of = [&](int64_t output) { return axes.offsets(output, reduced_count); };
    const auto gather = [&](int64_t output, int64_t first, int64_t step) {
        const Offsets start = start_of(output);
        Total total{};
        for (int64_t term = first; term < shares.terms; term += step) {
            const Offsets offsets = axes.offsets(term, 0, reduced_count);
            total.take(x.get(start[1] + offsets[1]), y.get(start[2] + offsets[2]));
        }
        return total;
    };
    share_out<Total>(shares, gather, [&](int64_t output, int64_t part, Total total) {
        if (shares.parts == 1) return out.set(start_of(output)[0], total.result());
        of_part[output * shares.parts + part] = total;
    });
}

template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    join_parts(Shares shares, Array out, const Total *of_part,
               const BLASGPU_GRID_CONSTANT Axes kept) {
    const auto gather = [&](int64_t output, int64_t first, int64_t step) {
        Total total{};
        for (int64_t part = first; part < shares.terms; part += step)
            total = total.join(of_part[output * shares.terms + part]);
        return total;
    };
    share_out<Total>(shares, gather, [&](int64_t output, int64_t, Total total) {
        out.set(kept.offsets(output)[0], total.result());
    });
}

} // namespace

void queue_reduce(Pass &pass, const Reduction &problem) {
    Axes kept, axes;
    problem.split_axes(kept, axes);
    const bool terms_lie_close = pace_of(axes[0].strides[1]) - 1 < pace_of(kept[0].strides[1]) - 1;
    Shares shares(kept.elements(), axes.elements(), terms_lie_close);
    shares.cut_into_parts();
    const int reduced_count = axes.count();
    for (int i = 0; i < kept.count(); ++i) axes.add(kept[i]);

    with_total(problem.op, [&](auto total) {
        using Total = decltype(total);
        const Array out(problem.out);
        const int64_t bytes = shares.parts > 1 ? shares.outputs * shares.parts * sizeof total : 0;
        auto *of_part = static_cast<Total *>(pass.take(bytes));
        launch<reduce<Total>>(pass, shares.groups * shares.parts, shares, out, Array(problem.x),
                              Array(problem.y), of_part, reduced_count, axes);
        if (shares.parts == 1) return;
        const Shares joining(shares.outputs, shares.parts, true);
        launch<join_parts<Total>>(pass, joining.groups, joining, out,
                                  static_cast<const Total *>(of_part), kept);
    });
}

} // namespace blasgpu::cuda
