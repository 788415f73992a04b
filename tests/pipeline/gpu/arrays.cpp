// The CPU's loops do the work, on the memory behind the device's addresses.
#include "gpu/arrays.hpp"

#include <deque>
#include <memory>

#include "cpu/arrays.hpp"
#include "cpu/map.hpp"
#include "gpu/device.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

using blasgpu::View;
using Shapes = std::deque<blasgpu::OwnedView>;

// The caller's shape and strides are gone by the time that the kernel runs.
void keep_shape(Shapes &shapes, View &x) {
    blasgpu::OwnedView &kept = shapes.emplace_back(x, x.rank);
    for (int back = 0; back < x.rank; ++back) kept.set_axis(back, x.length(back), x.stride(back));
    x = kept;
}

void move_to_host(View &x) {
    if (!x.data) return;
    CHECK(!x.on_host() && uintptr_t(x.data) % width_of(part_of(x.type)) == 0);
    const blasgpu::AddressRange span = x.span();
    x.data = reach(reinterpret_cast<void *>(span.begin), span.bytes()) +
             (uintptr_t(x.data) - span.begin);
    x.device = blasgpu::kHost;
}

} // namespace

std::function<void()> kernel_for(blasgpu::Map problem) {
    const auto shapes = std::make_shared<Shapes>();
    keep_shape(*shapes, problem.out);
    for (blasgpu::Term &term : problem.terms) keep_shape(*shapes, term.array);
    return [problem, shapes] {
        blasgpu::Map map = problem;
        move_to_host(map.out);
        for (blasgpu::Term &term : map.terms) {
            const Value factor = value_of(term.factor);
            move_to_host(term.array), term.factor = {factor.real(), factor.imag()};
        }
        blasgpu::cpu::map(map);
    };
}

std::function<void()> kernel_for(blasgpu::ArrayProblem problem) {
    const auto shapes = std::make_shared<Shapes>();
    blasgpu::Operands &given = operands_of(problem);
    for (View *x : {&given.out, &given.x, &given.y}) keep_shape(*shapes, *x);
    return [problem, shapes] {
        blasgpu::ArrayProblem own = problem;
        blasgpu::Operands &arrays = operands_of(own);
        for (View *x : {&arrays.out, &arrays.x, &arrays.y}) move_to_host(*x);
        std::visit([](const auto &verb) { blasgpu::cpu::run(verb); }, own);
    };
}

} // namespace simulated
