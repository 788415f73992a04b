// blasgpu_map, blasgpu_reduce and blasgpu_matmul.
#include <deque>

#include "array/map.hpp"
#include "fuzz/trial.hpp"

namespace fuzz {
namespace {

using Shape = std::vector<int64_t>;

class ViewTrial : public Trial {
public:
    explicit ViewTrial(Fuzzer &fuzzer)
        : Trial(fuzzer), fuzzer_(fuzzer),
          type_(kFloatingTypes[fuzzer.below(int(std::size(kFloatingTypes)))]) {}

    Shape shape(int rank) {
        Shape lengths(rank);
        for (int64_t &length : lengths) length = fuzzer_.one_in(20) ? 0 : fuzzer_.between(1, 4);
        return lengths;
    }
    // One that broadcasts to `whole`, in all but its last `kept` axes.
    Shape thinned(Shape whole, size_t kept = 0) {
        for (size_t i = 0; i + kept < whole.size(); ++i)
            if (fuzzer_.one_in(4)) whole[i] = 1;
        while (whole.size() > kept && fuzzer_.one_in(4)) whole.erase(whole.begin());
        return whole;
    }

    const blasgpu_view *view(const Shape &usual, bool is_output) {
        Given &given = given_.emplace_back();
        Need need{
            draw_type(*this, fuzzer_, given.view.type, type_), {}, Touched::kPerhaps, is_output};
        require(given.view.type != BLASGPU_TYPE_DEFAULT && (!is_output || is_floating(need.type)));
        for (const int64_t length : usual) {
            given.shape.push_back(noted("length", fuzzer_.number(length)));
            need.axes.push_back({given.shape.back(), 0});
            require(given.shape.back() >= 0);
        }
        if (given.shape != usual || need.type != type_) doubt(); // the others may not fit it
        draw_strides(fuzzer_, need.axes);
        for (const Axis &axis : need.axes) given.strides.push_back(noted("stride", axis.stride));
        if (is_output) require_distinct(need);
        if (is_output && usual.size() > 1) doubt(); // its strides may interleave

        const int rank =
            fuzzer_.goes_wild() ? fuzzer_.pick({-1, 65, INT32_MAX}) : int(usual.size());
        require(rank == int(usual.size()));
        given.view = {array(need), given.view.type,    !is_output && fuzzer_.one_in(4),
                      rank,        given.shape.data(), given.strides.data()};
        if (fuzzer_.one_in(300)) return require(false), nullptr;
        return &given.view;
    }
    bool is_complex() const { return has_two_parts(type_); }

private:
    struct Given {
        blasgpu_view view;
        Shape shape, strides;
    };

    Fuzzer &fuzzer_;
    const blasgpu_type type_;
    std::deque<Given> given_;
};

void call_map(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    constexpr int last = std::size(blasgpu::kOperators) - 1;
    const int op = trial.noted("op", fuzzer.flag(0, last));
    trial.require(op >= 0 && op <= last);
    const auto &facts = blasgpu::kOperators[std::clamp(op, 0, last)];
    if (facts.is_real && trial.is_complex()) trial.doubt();
    const Shape shape = trial.shape(fuzzer.below(5));
    std::vector<const blasgpu_view *> inputs;
    for (int i = 0; i < facts.inputs; ++i)
        inputs.push_back(trial.view(trial.thinned(shape), false));
    const int count = fuzzer.flag(facts.inputs, facts.inputs);
    trial.require(count == facts.inputs);
    const blasgpu_view *out = trial.view(shape, true);
    trial.run("blasgpu_map", [&] {
        return blasgpu_map(fuzzer.context, blasgpu_operator(op), count, inputs.data(), out);
    });
}

void call_reduce(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const int op = trial.noted("op", fuzzer.flag(BLASGPU_SUM, BLASGPU_NORM_INF));
    trial.require(op >= BLASGPU_SUM && op <= BLASGPU_NORM_INF);
    const Shape shape = trial.shape(fuzzer.below(5));
    std::vector inputs{trial.view(shape, false)};
    if (op == BLASGPU_SUM_OF_PRODUCTS) inputs.push_back(trial.view(trial.thinned(shape), false));
    const blasgpu_view *out = trial.view(trial.thinned(shape), true);
    trial.run("blasgpu_reduce", [&] {
        return blasgpu_reduce(fuzzer.context, blasgpu_reduction(op), inputs.size(), inputs.data(),
                              out);
    });
}

void call_matmul(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const Shape whole = trial.shape(fuzzer.between(2, 5));
    Shape left = whole, right = whole;
    left.back() = right[right.size() - 2] = trial.shape(1)[0];
    const blasgpu_view *a = trial.view(trial.thinned(left, 2), false);
    const blasgpu_view *b = trial.view(trial.thinned(right, 2), false);
    blasgpu_matmul_desc desc{};
    desc.size = sizeof desc;
    const bool has_bias = fuzzer.one_in(3);
    if (has_bias && !(desc.bias = trial.view({whole.back()}, false))) return;
    const blasgpu_view *out = trial.view(whole, true);
    trial.run("blasgpu_matmul", [&] {
        return blasgpu_matmul(fuzzer.context, a, b, out, has_bias ? &desc : nullptr);
    });
}

} // namespace

void call_on_views(Fuzzer &fuzzer) { fuzzer.pick({call_map, call_reduce, call_matmul})(fuzzer); }

} // namespace fuzz
