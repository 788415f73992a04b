// Reductions and running totals. Each walks memory in its order: along the terms of one result if
// those lie close, and else across many results at once.
#include <algorithm>

#include "cpu/arrays.hpp"
#include "cpu/runs.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int kLanes = 4; // totals that do not wait for each other

// Visits each run of at most kRunLength elements, with its offsets and its length.
template <class Visit>
void for_each_run(const Axes &axes, const Offsets &start, Visit visit) {
    const Axis run = axes[0];
    for (int64_t index = 0, runs = axes.elements(1); index < runs; ++index) {
        const Offsets first = moved(start, axes.offsets(index, 1));
        for (int64_t done = 0; done < run.length; done += kRunLength)
            visit(moved(first, run.strides, done), std::min(kRunLength, run.length - done));
    }
}

bool lies_closer(const Axis &terms, const Axis &results) {
    return pace_of(terms.strides[1]) - 1 < pace_of(results.strides[1]) - 1 &&
           terms.length >= std::min<int64_t>(results.length, 32);
}

template <class Total>
struct Terms {
    void load(const Operands &arrays, const Offsets &at, const Offsets &steps, int64_t count) {
        load_run(arrays.x, at[1], steps[1], count, xs);
        if (kHasPartners<Total>) load_run(arrays.y, at[2], steps[2], count, ys);
    }
    void add_to(Total &total, int64_t i, int64_t index) const {
        total.take(xs[i], kHasPartners<Total> ? ys[i] : xs[i], index);
    }

    typename Total::Value xs[kRunLength], ys[kRunLength];
};

template <class Total>
void store(const View &out, int64_t offset, int64_t step, int64_t count, const Total *totals) {
    totals[0].give([&](auto first) {
        decltype(first) results[kRunLength];
        for (int64_t i = 0; i < count; ++i)
            totals[i].give([&](auto result) { results[i] = converted<decltype(first)>(result); });
        store_run(out, offset, step, count, results);
    });
}

// The terms form groups of whole runs, each with a total of its own, which keeps the error of a
// long sum down. `close` follows each group.
template <class Visit, class Close>
void for_each_run_in_groups(const Axes &axes, const Offsets &start, Visit visit, Close close) {
    int64_t in_group = 0;
    for_each_run(axes, start, [&](const Offsets &at, int64_t count) {
        visit(at, count);
        if ((in_group += count) >= kRunLength) close(), in_group = 0;
    });
    if (in_group > 0) close();
}

// What the total of a run or a group starts from. An extreme starts from the best so far, so that
// few terms beat it, and the processor foresees its branch.
template <class Total>
const Total &start_of_run(const Total &none, const Total &so_far) {
    return std::is_same_v<Total, totals::Extreme<typename Total::Value>> ? so_far : none;
}

template <class Total>
Total total_along(const Reduction &problem, const Axes &reduced, const Offsets &start,
                  const Total &none) {
    const Offsets steps = reduced[0].strides;
    Total total = none, of_group = none;
    Terms<Total> terms;
    const auto add_run = [&](const Offsets &at, int64_t count) {
        terms.load(problem, at, steps, count);
        const auto add = [&](Total &to, int64_t i) {
            terms.add_to(to, i, at[Reduction::kIndex] + i * steps[Reduction::kIndex]);
        };
        const Total &first = start_of_run(none, of_group);
        Total lanes[kLanes] = {first, first, first, first};
        int64_t i = 0;
        for (; i + kLanes <= count; i += kLanes)
            for (int lane = 0; lane < kLanes; ++lane) add(lanes[lane], i + lane);
        for (; i < count; ++i) add(lanes[0], i);
        lanes[0].join(lanes[1]), lanes[2].join(lanes[3]), lanes[0].join(lanes[2]);
        of_group.join(lanes[0]);
    };
    for_each_run_in_groups(reduced, start, add_run,
                           [&] { total.join(of_group), of_group = start_of_run(none, total); });
    return total;
}

template <class Total>
void totals_across(const Reduction &problem, const Axes &reduced, const Offsets &start,
                   const Offsets &steps, int64_t count, const Total &none, Total *totals) {
    Terms<Total> terms;
    Total of_group[kRunLength];
    std::fill_n(totals, count, none), std::fill_n(of_group, count, none);
    const auto add_run = [&](Offsets at, int64_t length) {
        for (; length-- > 0; at = moved(at, reduced[0].strides)) {
            terms.load(problem, at, steps, count);
            for (int64_t i = 0; i < count; ++i) terms.add_to(of_group[i], i, at[Reduction::kIndex]);
        }
    };
    for_each_run_in_groups(reduced, start, add_run, [&] {
        for (int64_t i = 0; i < count; ++i)
            totals[i].join(of_group[i]), of_group[i] = start_of_run(none, totals[i]);
    });
}

template <class Total>
void reduce(const Reduction &problem, const Axes &kept, const Axes &reduced, const Total &none) {
    const Offsets steps = kept[0].strides;
    const bool goes_along = kept[0].length < kLanes || lies_closer(reduced[0], kept[0]);
    Total totals[kRunLength];
    for_each_run(kept, {}, [&](const Offsets &start, int64_t count) {
        if (goes_along)
            for (int64_t i = 0; i < count; ++i)
                totals[i] = total_along(problem, reduced, moved(start, steps, i), none);
        else
            totals_across(problem, reduced, start, steps, count, none, totals);
        store(problem.out, start[0], steps[0], count, totals);
    });
}

template <class Total>
void scan(const Scan &problem, const Total &none) {
    const Views views{&problem.out, &problem.x};
    const Axes lines = Axes::beside(views, problem.back);
    const Axis along = Axis::of(views, problem.back);
    Terms<Total> terms;
    Total totals[kRunLength];
    if (lines[0].length < kLanes || lies_closer(along, lines[0])) {
        Axes line;
        line.add(along);
        for (int64_t index = 0; index < lines.elements(); ++index) {
            Total total = none;
            for_each_run(line, lines.offsets(index), [&](const Offsets &at, int64_t count) {
                terms.load(problem, at, along.strides, count);
                for (int64_t i = 0; i < count; ++i) terms.add_to(total, i, 0), totals[i] = total;
                store(problem.out, at[0], along.strides[0], count, totals);
            });
        }
        return;
    }
    for_each_run(lines, {}, [&](Offsets at, int64_t count) {
        std::fill_n(totals, count, none);
        for (int64_t done = 0; done < along.length; ++done, at = moved(at, along.strides)) {
            terms.load(problem, at, lines[0].strides, count);
            for (int64_t i = 0; i < count; ++i) terms.add_to(totals[i], i, 0);
            store(problem.out, at[0], lines[0].strides[0], count, totals);
        }
    });
}

} // namespace

void run(const Reduction &problem) {
    Axes kept, reduced;
    problem.split_axes(kept, reduced);
    with_total(problem, reduced.elements(),
               [&](const auto &none) { reduce(problem, kept, reduced, none); });
}

void run(const Scan &problem) {
    with_running_total(problem.op, problem, [&](const auto &none) { scan(problem, none); });
}

} // namespace blasgpu::cpu
