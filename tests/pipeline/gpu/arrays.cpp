#include "gpu/arrays.hpp"

#include "gpu/device.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

using blasgpu::Offsets;
using blasgpu::View;
using blasgpu::totals::Wide;

Elements element_of(const View &x, int64_t offset) {
    CHECK(!x.on_host() && uintptr_t(x.data) % width_of(part_of(x.type)) == 0);
    return {reach(x.at(offset), width_of(x.type)), x.type, 1, 1, 1, 1};
}

Wide get(const View &x, int64_t offset, Value factor = 1) {
    const Value value = x.data ? element_of(x, offset).get(0, 0) : 1;
    const Value scaled = factor * (x.conjugated ? conj(value) : value);
    return {scaled.real(), scaled.imag()};
}

void set(const View &x, int64_t offset, Wide value) {
    element_of(x, offset).set(0, 0, {value.re, has_two_parts(x.type) ? value.im : 0});
}

} // namespace

std::function<void()> kernel_for(const blasgpu::Map &problem) {
    return [problem, axes = problem.axes()] {
        for (int64_t index = 0; index < axes.elements(); ++index) {
            const Offsets at = axes.offsets(index);
            const Wide x = get(problem.x.array, at[1], value_of(problem.x.factor));
            const Wide y = get(problem.y.array, at[2], value_of(problem.y.factor));
            Wide result{};
            if (problem.is_complex())
                blasgpu::with_functor<Wide>(problem.op, [&](auto op) { result = op(x, y); });
            else
                blasgpu::with_functor<double>(problem.op,
                                              [&](auto op) { result.re = op(x.re, y.re); });
            set(problem.out, at[0], result);
        }
    };
}

std::function<void()> kernel_for(const blasgpu::Reduction &problem) {
    blasgpu::Axes kept, reduced;
    problem.split_axes(kept, reduced);
    return [problem, kept, reduced] {
        for (int64_t output = 0; output < kept.elements(); ++output)
            blasgpu::with_total(problem.op, [&](auto total) {
                const Offsets start = kept.offsets(output);
                for (int64_t term = 0; term < reduced.elements(); ++term) {
                    const Offsets at = reduced.offsets(term);
                    total.take(get(problem.x, start[1] + at[1]), get(problem.y, start[2] + at[2]));
                }
                set(problem.out, start[0], total.result());
            });
    };
}

} // namespace simulated
