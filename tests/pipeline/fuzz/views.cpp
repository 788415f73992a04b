// The functions of blasgpu_arrays.h that take views.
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
          type_(blasgpu_type(fuzzer.between(BLASGPU_TYPE_F32, BLASGPU_TYPE_BOOL))) {}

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

    int axis(const Shape &whole) {
        const int rank = whole.size(), drawn = noted("axis", fuzzer_.flag(-rank, rank - 1));
        require(drawn >= -rank && drawn < rank);
        return drawn;
    }

    const blasgpu_view *view(const Shape &usual, bool is_output) {
        return view(usual, is_output, type_);
    }
    const blasgpu_view *view(const Shape &usual, bool is_output, blasgpu_type type) {
        Given &given = given_.emplace_back();
        Need need{
            draw_type(*this, fuzzer_, given.view.type, type), {}, Touched::kPerhaps, is_output};
        require(given.view.type != BLASGPU_TYPE_DEFAULT);
        for (const int64_t length : usual) {
            given.shape.push_back(noted("length", fuzzer_.number(length)));
            need.axes.push_back({given.shape.back(), 0});
            require(given.shape.back() >= 0);
        }
        if (given.shape != usual || need.type != type) doubt(); // the others may not fit it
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
    blasgpu_type type() const { return type_; }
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
    if ((!facts.takes_complex && trial.is_complex()) ||
        (!facts.takes_reals && is_floating(trial.type())) || op == BLASGPU_NEXT_AFTER)
        trial.doubt();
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
    const int op = trial.noted("op", fuzzer.flag(BLASGPU_SUM, BLASGPU_SQUARED_DISTANCE));
    trial.require(op >= BLASGPU_SUM && op <= BLASGPU_SQUARED_DISTANCE);
    const Shape shape = trial.shape(fuzzer.below(5));
    const bool is_extreme = op >= BLASGPU_LARGEST && op <= BLASGPU_INDEX_OF_SMALLEST_NUMBER;
    if (is_extreme && (trial.is_complex() || std::count(shape.begin(), shape.end(), 0)))
        trial.doubt();
    std::vector inputs{trial.view(shape, false)};
    if (op == BLASGPU_SUM_OF_PRODUCTS || op == BLASGPU_SQUARED_DISTANCE)
        inputs.push_back(trial.view(trial.thinned(shape), false));
    const blasgpu_view *out = trial.view(trial.thinned(shape), true);
    trial.run("blasgpu_reduce", [&] {
        return blasgpu_reduce(fuzzer.context, blasgpu_reduction(op), inputs.size(), inputs.data(),
                              out);
    });
}

void call_matmul(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    if (!is_floating(trial.type())) trial.doubt();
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

void call_scan(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const auto op = fuzzer.pick({BLASGPU_SUM, BLASGPU_PRODUCT, BLASGPU_SMALLEST_NUMBER});
    if (op >= BLASGPU_LARGEST && trial.is_complex()) trial.doubt();
    const Shape shape = trial.shape(fuzzer.between(1, 4));
    const int axis = trial.axis(shape);
    const blasgpu_view *x = trial.view(shape, false), *out = trial.view(shape, true);
    trial.run("blasgpu_scan", [&] { return blasgpu_scan(fuzzer.context, op, x, axis, out); });
}

void call_sort(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    if (trial.is_complex()) trial.doubt();
    const Shape shape = trial.shape(fuzzer.between(1, 4));
    const int axis = trial.axis(shape), descending = fuzzer.below(2);
    const blasgpu_view *x = trial.view(shape, false), *values = nullptr, *indices = nullptr;
    if (!fuzzer.one_in(3) && !(values = trial.view(shape, true))) return;
    if (!fuzzer.one_in(3) && !(indices = trial.view(shape, true, BLASGPU_TYPE_I64))) return;
    trial.run("blasgpu_sort",
              [&] { return blasgpu_sort(fuzzer.context, x, axis, descending, values, indices); });
}

void call_take_or_put(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const Shape whole = trial.shape(fuzzer.between(1, 4));
    const int axis = trial.axis(whole), promises = fuzzer.below(4);
    if (!(promises & BLASGPU_INDICES_IN_RANGE)) trial.doubt();
    Shape chosen = whole;
    chosen[(size_t(axis) + 12) % whole.size()] = trial.shape(1)[0];
    const bool puts = fuzzer.one_in(2);
    const blasgpu_view *x = trial.view(puts ? trial.thinned(chosen) : whole, false);
    const blasgpu_view *indices = trial.view(chosen, false, BLASGPU_TYPE_I64);
    const blasgpu_view *out = trial.view(puts ? whole : chosen, true);
    trial.run(puts ? "blasgpu_put" : "blasgpu_take", [&] {
        return (puts ? blasgpu_put : blasgpu_take)(fuzzer.context, x, axis, indices, promises, out);
    });
}

void call_find(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const blasgpu_view *x = trial.view(trial.shape(fuzzer.below(4)), false);
    const blasgpu_view *out = trial.view(trial.shape(1), true, BLASGPU_TYPE_I64);
    trial.run("blasgpu_find", [&] { return blasgpu_find(fuzzer.context, x, out); });
}

void call_search(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    if (trial.is_complex()) trial.doubt();
    const Shape shape = trial.shape(fuzzer.below(4));
    const blasgpu_view *sorted = trial.view(trial.shape(1), false);
    const blasgpu_view *x = trial.view(trial.thinned(shape), false);
    const blasgpu_view *out = trial.view(shape, true, BLASGPU_TYPE_I64);
    trial.run("blasgpu_search", [&] { return blasgpu_search(fuzzer.context, sorted, x, 0, out); });
}

void call_triangle(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const Shape shape = trial.shape(fuzzer.between(2, 4));
    const blasgpu_uplo uplo = fuzzer.pick({BLASGPU_UPPER, BLASGPU_LOWER});
    const int64_t k = trial.noted("k", fuzzer.number(fuzzer.between(-4, 4)));
    const blasgpu_view *x = trial.view(trial.thinned(shape), false), *out = trial.view(shape, true);
    trial.run("blasgpu_triangle",
              [&] { return blasgpu_triangle(fuzzer.context, uplo, k, x, out); });
}

void call_series(Fuzzer &fuzzer) {
    ViewTrial trial(fuzzer);
    const bool is_random = trial.type() <= BLASGPU_TYPE_F64;
    const double step = fuzzer.pick<double>({0.5, -1e300, NAN});
    const blasgpu_view *out = trial.view(trial.shape(fuzzer.below(4)), true);
    trial.run(is_random ? "blasgpu_random" : "blasgpu_range", [&] {
        return is_random ? blasgpu_random(fuzzer.context, BLASGPU_NORMAL, 1, -3, out)
                         : blasgpu_range(fuzzer.context, 1, step, out);
    });
}

} // namespace

void call_on_views(Fuzzer &fuzzer) {
    fuzzer.pick({call_map, call_map, call_reduce, call_matmul, call_scan, call_sort,
                 call_take_or_put, call_find, call_search, call_triangle, call_series})(fuzzer);
}

} // namespace fuzz
