// How a thread of a reduction takes its terms: in batches, whose loads are under way together.
#pragma once

#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/float_totals.cuh"
#include "cuda/kernels/array/shares.cuh"

namespace blasgpu::cuda {

template <class V>
constexpr int kBatchSize = std::is_arithmetic_v<V> ? 8 : 4;

// A batch is evenly spaced terms along one axis. If memory runs along that, neighbouring slices
// weave their batches together. The first of each set of offsets counts the places along the axis.
struct Batches {
    // Takes that axis out of `reduced`.
    Batches(const Reduction &problem, Axes &reduced, const Shares &shares, int size) {
        const int last = std::max(reduced.count() - 1, 0);
        const int index = reduced[last].length >= size ? last : reduced.longest();
        along = reduced.remove(index), along.strides[0] = 1;
        woven_bits = index == 0 ? std::min(shares.slice_bits, ceil_log2(along.length)) : 0;
        const int64_t span = std::min<int64_t>(size << woven_bits, along.length);
        between_terms = moved({}, along.strides, int64_t(1) << woven_bits);
        between_starts = moved({}, along.strides, span);
        other_axes = reduced.count(), starts = reduced.elements() * ceil_div(along.length, span);
        const blasgpu_type type = problem.x.type;
        if (other_axes == 0 && (type == BLASGPU_TYPE_F32 || type == BLASGPU_TYPE_F64) &&
            (!problem.y.data || problem.y.type == type))
            plain = along.length / (size << woven_bits);
    }

    Axis along;
    int woven_bits, other_axes;
    Offsets between_terms, between_starts;
    int64_t starts;
    int64_t plain = 0; // of those, the leading ones that are full, and hold floats of one type
};

// Takes `count` terms, which have the offsets `at`, `at + step` and so on.
template <class Total, class T, int Size>
__device__ void take_batch(Total &total, const T (&xs)[Size], const T (&ys)[Size], int count,
                           const Offsets &at, const Offsets &step) {
    using V = typename Total::Value;
    if constexpr (std::is_base_of_v<totals::Extreme<V>, Total>) {
        // Only the best of a batch needs its index, and the others need no branch.
        T best = xs[0];
        int place = 0;
#pragma unroll
        for (int e = 1; e < Size; ++e) {
            const bool wins = (e < count) & total.beats(xs[e], best);
            best = wins ? xs[e] : best, place = wins ? e : place;
        }
        total.take(best, {}, moved(at, step, place)[Reduction::kIndex]);
    } else {
        if constexpr (std::is_same_v<Total, totals::Norm2<double>>) {
            double sum = 0;
#pragma unroll
            for (const double x : xs) sum += x * x;
            if (total.squares.took_unscaled(sum)) return;
        }
#pragma unroll
        for (int e = 0; e < Size; ++e)
            if (e < count) total.take(xs[e], ys[e], 0);
    }
}

// As take_batch, but it also loads them, whatever their type.
template <class Total>
__device__ void take_any_batch(Total &total, const Elements &x, const Elements &y, int count,
                               const Offsets &at, const Offsets &step) {
    using V = typename Total::Value;
    V xs[kBatchSize<V>], ys[kBatchSize<V>] = {};
    x.get_batch(at[1], step[1], count, xs);
    if constexpr (kHasPartners<Total>) y.get_batch(at[2], step[2], count, ys);
    take_batch(total, xs, ys, count, at, step);
}

// The terms of one thread. `axes` begins with the other axes of the batches.
template <class Total>
__device__ void take_terms(Total &total, const Elements &x, const Elements &y, Offsets start,
                           const Seat &seat, const Shares &shares, const Batches &batches,
                           const Axes &axes) {
    using V = typename Total::Value;
    constexpr int size = kBatchSize<V>;
    const int woven_bits = batches.woven_bits;
    const Offsets first =
        moved({0, start[1], start[2]}, batches.along.strides, seat.slice & ((1 << woven_bits) - 1));
    const Offsets &step = batches.between_terms;
    const unsigned in_block = 1 << (shares.slice_bits - woven_bits);
    const unsigned at_once = shares.parts * in_block;
    int64_t batch = seat.part * in_block + (seat.slice >> woven_bits);

    // With nothing to test, these take a quarter of the instructions. Singles go two batches at a
    // time, which puts as many bytes under way.
    const auto take_plain = [&](auto zero) {
        using T = decltype(zero);
        constexpr int count = 64 / sizeof(T), joined = count / size;
        const int64_t end = batches.plain / joined;
#pragma unroll 1
        for (; batch < end; batch += at_once) {
            const Offsets at = moved(first, batches.between_starts, joined * batch);
            T xs[count], ys[count] = {};
            const auto load = [&](const Elements &from, int array, auto &values) {
                const T *next = static_cast<const T *>(from.data) + at[array];
#pragma unroll
                for (int e = 0; e < count; ++e, next += step[array]) values[e] = *next;
            };
            load(x, 1, xs);
            if (kHasPartners<Total>) load(y, 2, ys);
            take_batch(total, xs, ys, count, at, step);
        }
        batch += (joined - 1) * end;
    };
    if constexpr (std::is_floating_point_v<V>)
        if (batches.plain)
            sizeof(V) == 4 || x.type == BLASGPU_TYPE_F32 ? take_plain(float{}) : take_plain(V{});

#pragma unroll 1
    for (; batch < batches.starts; batch += at_once) {
        const Offsets at =
            moved(first, axes.offsets(batch, 0, batches.other_axes, batches.between_starts));
        const int64_t beyond_first = batches.along.length - 1 - at[0];
        if (beyond_first < 0) continue;
        const int count = 1 + min(beyond_first >> woven_bits, int64_t(size - 1));
        take_any_batch(total, x, y, count, at, step);
    }
}

} // namespace blasgpu::cuda
