#include "array/map.hpp"
#include "fuzz/trial.hpp"

namespace fuzz {

void call_elementwise(Fuzzer &fuzzer) {
    Trial trial(fuzzer);
    blasgpu_elementwise_desc x{};
    x.size = draw_size(fuzzer, sizeof x, sizeof x);
    constexpr int last = std::size(blasgpu::kOperators) - 1;
    const int op = trial.noted("op", fuzzer.flag(0, last));
    const auto &facts = blasgpu::kOperators[std::clamp(op, 0, last)];
    x.op = blasgpu_operator(op), x.dimensions = int(trial.noted("dimensions", fuzzer.flag(0, 3)));
    x.conjugate_a = fuzzer.flag(0, 1), x.conjugate_b = fuzzer.flag(0, 1);
    trial.require(op >= 0 && op <= last && x.dimensions >= 0 && x.dimensions <= 3);
    std::vector<Axis> shape;
    for (int i = 0; i < 3; ++i) {
        x.shape[i] = trial.noted("length", fuzzer.number(fuzzer.below(7)));
        if (i < x.dimensions) shape.push_back({x.shape[i], 0}), trial.require(x.shape[i] >= 0);
    }

    const blasgpu_type usual = kFloatingTypes[fuzzer.below(int(std::size(kFloatingTypes)))];
    const auto operand = [&](blasgpu_type &type, int64_t (&strides)[3]) {
        Need need{draw_type(trial, fuzzer, type, usual), shape, Touched::kYes};
        draw_strides(fuzzer, need.axes);
        for (size_t i = 0; i < 3; ++i)
            strides[i] = trial.noted("stride", i < shape.size() ? need.axes[i].stride : INT64_MIN);
        return need;
    };
    Need d = operand(x.d_type, x.d_strides);
    d.is_written = true;
    trial.require(is_floating(d.type) && facts.takes_reals && facts.inputs <= 2 &&
                  (facts.takes_complex || !has_two_parts(d.type)));
    if (op == BLASGPU_NEXT_AFTER) trial.doubt();
    trial.require_distinct(d);
    for (const Axis &axis : d.axes)
        if (axis.length > 1 && d.axes.size() > 1) trial.doubt(); // its strides may interleave
    const auto input = [&](Need need, bool is_read) -> const void * {
        if (fuzzer.one_in(5)) return nullptr;
        if (has_two_parts(need.type) && !has_two_parts(d.type)) trial.doubt();
        need.touched = is_read ? Touched::kPerhaps : Touched::kNo; // NULL is legal too
        return trial.array(need);
    };
    const void *a = input(operand(x.a_type, x.a_strides), true);
    const void *b = input(operand(x.b_type, x.b_strides), facts.inputs == 2);
    void *result = trial.array(d);
    const void *alpha = trial.scalar(scalar_type_for(d.type), fuzzer.below(3), true);
    const void *beta = trial.scalar(scalar_type_for(d.type), fuzzer.below(3), true);
    const auto *desc =
        static_cast<const blasgpu_elementwise_desc *>(trial.sized(&x, sizeof x, sizeof x));
    trial.run("blasgpu_elementwise",
              [&] { return blasgpu_elementwise(fuzzer.context, desc, alpha, a, beta, b, result); });
}

} // namespace fuzz
