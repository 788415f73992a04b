// One loop for each operator and type, over adjacent values, which the compiler turns into vector
// instructions. What does not lie so passes through a block that stays in the cache.
#include "cpu/map.hpp"

#include <algorithm>

#include "base/convert.hpp"
#include "base/problems/scalar_value.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kBlockBytes = 8192;

struct Vectorised {
    static constexpr bool has(blasgpu_operator op) {
        return kOperators[op].group != Group::kLong || op == BLASGPU_EXP;
    }
};

// Those that call the C library gain nothing from a wider set of instructions.
struct OneByOne {
    static constexpr bool has(blasgpu_operator op) { return !Vectorised::has(op); }
};

// Of bools, these give 0 or 1, so the bytes need no wider type.
struct OnBools {
    static constexpr bool has(blasgpu_operator op) {
        return op == BLASGPU_LOGICAL_AND || op == BLASGPU_LOGICAL_OR || op == BLASGPU_LOGICAL_XOR ||
               op == BLASGPU_LOGICAL_NOT || op == BLASGPU_BITWISE_AND || op == BLASGPU_BITWISE_OR ||
               op == BLASGPU_BITWISE_XOR;
    }
};

// An output may be an input, but never part of one.
template <class T>
struct Run {
    const T *x, *y, *z;
    T *out;
    int64_t count;
};

template <class Rows, class T>
[[gnu::always_inline]] inline void apply_plainly(blasgpu_operator op, Run<T> run) {
    with_functor<T, Rows>(op, [=](auto functor) {
#pragma GCC ivdep
        for (int64_t i = 0; i < run.count; ++i) run.out[i] = functor(run.x[i], run.y[i], run.z[i]);
    });
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma"), gnu::flatten]] void apply_with_avx2(blasgpu_operator op, Run<T> run) {
    apply_plainly<Vectorised>(op, run);
}

template <class T>
[[gnu::target("avx512f,avx512dq"), gnu::flatten]] void apply_with_avx512(blasgpu_operator op,
                                                                         Run<T> run) {
    apply_plainly<Vectorised>(op, run);
}
#endif

template <class T>
void apply(blasgpu_operator op, Run<T> run) {
    if (OneByOne::has(op)) return apply_plainly<OneByOne>(op, run);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) return apply_with_avx512(op, run);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return apply_with_avx2(op, run);
#endif
    apply_plainly<Vectorised>(op, run);
}

template <>
void apply(blasgpu_operator op, Run<uint8_t> run) {
    apply_plainly<OnBools>(op, run);
}

bool has_only_bools(const Map &problem) {
    const auto is_bool = [](const Term &x) {
        return x.array.data && x.array.type == BLASGPU_TYPE_BOOL && x.factor.is(1);
    };
    return problem.out.type == BLASGPU_TYPE_BOOL &&
           std::all_of(problem.terms.begin(), problem.terms.begin() + problem.facts().inputs,
                       is_bool);
}

bool serves_as_it_is(const Matrix &part, blasgpu_type type) {
    return part.type == type && part.dense() && part.aligned();
}

// Gives the values of a term, a part at a time.
template <class T>
class Source {
public:
    Source(const Term &term, blasgpu_type type)
        : factor_(factor_of(term)), type_(type),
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
    static T factor_of(const Term &term) {
        if constexpr (std::is_integral_v<T>)
            return term.whole.value_or(1);
        else
            return value_of<T>(term.factor);
    }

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

using Sheets = std::array<Matrix, kMostArrays>;

// Visits the output's and the inputs' matrices along the first two axes.
template <class Visit>
void for_each_sheet(const Map &problem, const Axes &axes, Visit visit) {
    Sheets sheets;
    for (int64_t index = 0, count = axes.elements(2); index < count; ++index) {
        const Offsets offsets = axes.offsets(index, 2);
        for (int array = 0; array <= problem.facts().inputs; ++array) {
            View view = array == 0 ? problem.out : problem.terms[array - 1].array;
            view.data = view.at(offsets[array]);
            sheets[array] = matrix_of(view, array, axes[0], axes[1]);
        }
        visit(sheets);
    }
}

void store(Matrix found, const Matrix &target) {
    if (is_complex(found.type) && !is_complex(target.type) && target.type != BLASGPU_TYPE_BOOL)
        found.type = BLASGPU_TYPE_F64, found.step *= 2, found.ld *= 2; // its real parts
    convert({found, target});
}

template <class T>
void compute(const Map &problem, const Axes &axes, blasgpu_type type) {
    constexpr int64_t most = kBlockBytes / sizeof(T);
    const int64_t rows = std::min(axes[0].length, most), cols = most / rows;
    const auto &[x, y, z] = problem.terms;
    Source<T> sources[] = {{x, type}, {y, type}, {z, type}};
    alignas(64) T results[most];
    for_each_sheet(problem, axes, [&](const Sheets &sheets) {
        for (int64_t col = 0; col < sheets[0].cols; col += cols)
            for (int64_t row = 0; row < sheets[0].rows; row += rows) {
                const auto part = [&](int i) { return sheets[i].block(row, col, rows, cols); };
                const Matrix target = part(0);
                const int64_t count = target.elements();
                const T *values[3] = {};
                for (int i = 0; i < 3; ++i)
                    values[i] = i < problem.facts().inputs ? sources[i].values(part(i + 1), count)
                                                           : values[0];
                const bool is_direct = serves_as_it_is(target, type);
                T *found = is_direct ? static_cast<T *>(target.data) : results;
                apply<T>(problem.op, {values[0], values[1], values[2], found, count});
                if (!is_direct) store(target.dense_at(results, type, kHost), target);
            }
    });
}

} // namespace

void map(const Map &problem) {
    const Axes axes = problem.axes();
    const Term &x = problem.terms[0];
    const bool is_conversion =
        problem.op == BLASGPU_COPY && x.array.data && x.factor.is(1) && !x.array.conjugated;
    if (is_conversion && !same_elements(problem.out, x.array))
        return for_each_sheet(problem, axes,
                              [](const Sheets &sheets) { convert({sheets[1], sheets[0]}); });
    if (OnBools::has(problem.op) && has_only_bools(problem))
        return compute<uint8_t>(problem, axes, BLASGPU_TYPE_BOOL);
    const blasgpu_type type = problem.work_type();
    with_work_type(type, [&](auto value) { compute<decltype(value)>(problem, axes, type); });
}

} // namespace blasgpu::cpu
