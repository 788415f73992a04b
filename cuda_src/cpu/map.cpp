// One loop for each operator and type, over adjacent values, which the compiler turns into vector
// instructions. What does not lie so passes through a block that stays in the cache.
#include "cpu/map.hpp"

#include <algorithm>

#include "base/convert.hpp"
#include "base/problems/scalar_value.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kBlockBytes = 8192;

// An output may be an input, but never part of one.
template <class T>
[[gnu::always_inline]] inline void apply_plainly(blasgpu_operator op, const T *x, const T *y,
                                                 T *out, int64_t count) {
    with_functor<T>(op, [=](auto functor) {
#pragma GCC ivdep
        for (int64_t i = 0; i < count; ++i) out[i] = functor(x[i], y[i]);
    });
}

#ifdef __x86_64__
template <class... Arguments>
[[gnu::target("avx2,fma"), gnu::flatten]] void apply_with_avx2(Arguments... arguments) {
    apply_plainly(arguments...);
}

template <class... Arguments>
[[gnu::target("avx512f,avx512dq"), gnu::flatten]] void apply_with_avx512(Arguments... arguments) {
    apply_plainly(arguments...);
}
#endif

template <class T>
void apply(blasgpu_operator op, const T *x, const T *y, T *out, int64_t count) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) return apply_with_avx512(op, x, y, out, count);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return apply_with_avx2(op, x, y, out, count);
#endif
    apply_plainly(op, x, y, out, count);
}

bool serves_as_it_is(const Matrix &part, blasgpu_type type) {
    return part.type == type && part.dense() && part.aligned();
}

// Gives the values of a term, a part at a time.
template <class T>
class Source {
public:
    Source(const Term &term, blasgpu_type type)
        : factor_(value_of<T>(term.factor)), type_(type),
          is_bare_(term.factor.is(1) && !term.array.conjugated) {}

    const T *values(const Matrix &part, int64_t count) {
        if (!part.empty() && is_bare_ && serves_as_it_is(part, type_))
            return static_cast<const T *>(part.data);
        // A number, or a row that broadcasts, comes again and again.
        if (count != count_ || !same_view(part, loaded_)) load(part, count);
        loaded_ = part, count_ = count;
        return block_;
    }

private:
    void load(const Matrix &part, int64_t count) {
        if (part.empty()) return void(std::fill_n(block_, count, factor_));
        if (part.step == 0) {
            const Matrix first = part.block(0, 0, 1, part.cols);
            convert({first, first.dense_at(block_, type_, kHost)});
            for (int64_t col = part.cols; col-- > 0;)
                std::fill_n(block_ + col * part.rows, part.rows, T(block_[col]));
        } else {
            convert({part, part.dense_at(block_, type_, kHost)});
        }
        if (!is_bare_)
            for (int64_t i = 0; i < count; ++i)
                block_[i] = conjugate_if_wanted(part.conjugated, block_[i]) * factor_;
    }

    const T factor_;
    const blasgpu_type type_;
    const bool is_bare_;
    Matrix loaded_;
    int64_t count_ = 0;
    alignas(64) T block_[kBlockBytes / sizeof(T)];
};

// Visits the output's and the inputs' matrices along the first two axes.
template <class Visit>
void for_each_sheet(const Map &problem, const Axes &axes, Visit visit) {
    for (int64_t index = 0, count = axes.elements(2); index < count; ++index) {
        const Offsets offsets = axes.offsets(index, 2);
        const auto sheet = [&](View view, int array) {
            view.data = view.at(offsets[array]);
            return matrix_of(view, array, axes[0], axes[1]);
        };
        visit(sheet(problem.out, 0), sheet(problem.x.array, 1), sheet(problem.y.array, 2));
    }
}

template <class T>
void compute(const Map &problem, const Axes &axes, blasgpu_type type) {
    constexpr int64_t most = kBlockBytes / sizeof(T);
    const int64_t rows = std::min(axes[0].length, most), cols = most / rows;
    Source<T> first(problem.x, type), second(problem.y, type);
    alignas(64) T results[most];
    for_each_sheet(problem, axes, [&](const Matrix &out, const Matrix &x, const Matrix &y) {
        for (int64_t col = 0; col < out.cols; col += cols)
            for (int64_t row = 0; row < out.rows; row += rows) {
                const auto part = [&](const Matrix &whole) {
                    return whole.block(row, col, rows, cols);
                };
                const Matrix target = part(out);
                const int64_t count = target.elements();
                const bool is_direct = serves_as_it_is(target, type);
                apply(problem.op, first.values(part(x), count), second.values(part(y), count),
                      is_direct ? static_cast<T *>(target.data) : results, count);
                if (is_direct) continue;
                Matrix found = target.dense_at(results, type, kHost);
                if (is_complex(type) && !is_complex(target.type)) // its real parts
                    found.type = BLASGPU_TYPE_F64, found.step *= 2, found.ld *= 2;
                convert({found, target});
            }
    });
}

} // namespace

void map(const Map &problem) {
    const Axes axes = problem.axes();
    const Term &x = problem.x;
    const bool is_conversion =
        problem.op == BLASGPU_COPY && x.array.data && x.factor.is(1) && !x.array.conjugated;
    if (is_conversion && !same_elements(problem.out, x.array))
        return for_each_sheet(
            problem, axes,
            [](const Matrix &to, const Matrix &from, const Matrix &) { convert({from, to}); });
    const blasgpu_type widest = problem.is_complex() ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
    const blasgpu_type type = problem.has_one_type() ? problem.out.type : widest;
    with_sum_type(type, [&](auto value) { compute<decltype(value)>(problem, axes, type); });
}

} // namespace blasgpu::cpu
