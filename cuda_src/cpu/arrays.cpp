#include "cpu/arrays.hpp"

#include <algorithm>
#include <vector>

#include "cpu/runs.hpp"

namespace blasgpu::cpu {
namespace {

// Along each axis it goes from the first element to the last, so the last of equal indices wins.
template <class Step>
void for_each_element(const Axes &axes, const Step step) {
    const Axis run = axes[0];
    for (int64_t index = 0, runs = axes.elements(1); index < runs; ++index) {
        Offsets at = axes.offsets(index, 1);
        for (int64_t i = 0; i < run.length; ++i) {
            step(at);
            for (int array = 0; array < kMostArrays; ++array) at[array] += run.strides[array];
        }
    }
}

} // namespace

void run(const Sort &problem) {
    const Views views{&problem.out, &problem.x};
    const Axis along = Axis::of(views, problem.back);
    const Keys keys(problem.x, problem.descending);
    std::vector<SortItem> items(along.length);
    for_each_element(Axes::beside(views, problem.back), [&](const Offsets &at) {
        for (int64_t i = 0; i < along.length; ++i)
            items[i] = {keys.at(at[1] + i * along.strides[1]), i};
        std::sort(items.begin(), items.end());
        for (int64_t i = 0; i < along.length; ++i)
            set_element(problem.out.data, at[0] + i * along.strides[0], items[i].index);
    });
}

void run(const Search &problem) { for_each_element(problem.axes(), SearchStep(problem)); }

void run(const Indexed &problem) {
    with_bits(problem.out.type, [&](auto bits) {
        for_each_element(problem.axes(), IndexedStep<decltype(bits)>(problem));
    });
}

void run(const Find &problem) {
    const View &out = problem.out;
    const auto *flags = static_cast<const uint8_t *>(problem.x.data);
    const int64_t length = problem.x.length(0), room = out.length(0), step = out.stride(0);
    int64_t found = 0;
    // It stores each place and keeps only some, since a branch would be mispredicted.
    for (int64_t i = 0; i < length && found < room; found += flags[i++] != 0)
        set_element(out.data, found * step, i);
    for (; found < room; ++found) set_element(out.data, found * step, int64_t(-1));
}

void run(const Series &problem) {
    Axes axes = problem.axes();
    const Axis run = axes.remove(0);
    double values[kRunLength];
    for_each_element(axes, [&](const Offsets &at) {
        for (int64_t done = 0; done < run.length; done += kRunLength) {
            const int64_t count = std::min(kRunLength, run.length - done);
            for (int64_t i = 0; i < count; ++i)
                problem.formula.give(at[1] + (done + i) * run.strides[1],
                                     [&](double value) { values[i] = value; });
            store_run(problem.out, at[0] + done * run.strides[0], run.strides[0], count, values);
        }
    });
}

} // namespace blasgpu::cpu
