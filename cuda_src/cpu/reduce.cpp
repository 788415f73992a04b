// The reductions that BLAS lacks, over blocks of terms that are widened to double precision.
#include "cpu/reduce.hpp"

#include <algorithm>

#include "base/convert.hpp"
#include "base/elements.hpp"

namespace blasgpu::cpu {
namespace {

using totals::Wide;

constexpr int64_t kBlockTerms = 256;
constexpr int kLanes = 4; // totals that do not wait for each other

void load(const View &input, int64_t offset, int64_t step, int64_t count, Wide *terms) {
    if (!input.data) return;
    with_type(input.type, [&](auto element) {
        const char *first = input.at(offset);
        for (int64_t i = 0; i < count; ++i) {
            std::memcpy(&element, first + i * step * int64_t(sizeof element), sizeof element);
            terms[i] = conjugate_if_wanted(input.conjugated, converted<Wide>(element));
        }
    });
}

template <class Total>
Wide total_of(const Reduction &problem, const Offsets &first, const Axes &reduced) {
    const Axis run = reduced[0];
    Total total{};
    Wide xs[kBlockTerms], ys[kBlockTerms];
    for (int64_t index = 0, runs = reduced.elements(1); index < runs; ++index) {
        const Offsets offsets = reduced.offsets(index, 1);
        for (int64_t done = 0; done < run.length; done += kBlockTerms) {
            const int64_t count = std::min(kBlockTerms, run.length - done);
            const auto load_from = [&](const View &input, int array, Wide *terms) {
                const int64_t step = run.strides[array];
                load(input, first[array] + offsets[array] + done * step, step, count, terms);
            };
            load_from(problem.x, 1, xs), load_from(problem.y, 2, ys);
            const Wide *seconds = problem.y.data ? ys : xs;
            Total lanes[kLanes] = {};
            int64_t i = 0;
            for (; i + kLanes <= count; i += kLanes)
                for (int lane = 0; lane < kLanes; ++lane)
                    lanes[lane].take(xs[i + lane], seconds[i + lane]);
            for (; i < count; ++i) lanes[0].take(xs[i], seconds[i]);
            total = total.join(lanes[0].join(lanes[1]).join(lanes[2].join(lanes[3])));
        }
    }
    return total.result();
}

} // namespace

void reduce(const Reduction &problem) {
    Axes kept, reduced;
    problem.split_axes(kept, reduced);
    const View &out = problem.out;
    const blasgpu_type wide = is_complex(out.type) ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
    for (int64_t index = 0, count = kept.elements(); index < count; ++index) {
        const Offsets offsets = kept.offsets(index);
        Wide result{};
        with_total(problem.op, [&](auto total) {
            result = total_of<decltype(total)>(problem, offsets, reduced);
        });
        convert({Matrix{&result, wide, 1, 1}, Matrix{out.at(offsets[0]), out.type, 1, 1}});
    }
}

} // namespace blasgpu::cpu
