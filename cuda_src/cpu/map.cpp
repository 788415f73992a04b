// BLAS has nothing of the kind, so this is a plain loop over blocks that stay in the cache.
#include "cpu/map.hpp"

#include <algorithm>
#include <memory>

#include "base/convert.hpp"
#include "base/problems/scalar_value.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kBlockElements = 1024;

// Points an input at a copy, which the result keeps, if the output would overwrite it.
std::unique_ptr<char[]> protect(const Elementwise &problem, Matrix &input) {
    if (!problem.overwrites(input)) return nullptr;
    const Matrix values = without_repeats(input);
    std::unique_ptr<char[]> memory(new char[values.bytes()]);
    const Matrix copy = values.dense_at(memory.get(), values.type, kHost);
    convert({values, copy});
    input = with_repeats_of(input, copy);
    return memory;
}

template <class T>
void load_term(const Scalar &scalar, const Matrix &input, blasgpu_type type, int64_t count,
               T *terms) {
    const T factor = value_of<T>(scalar);
    if (input.empty()) return void(std::fill_n(terms, count, factor));
    convert({input, input.dense_at(terms, type, kHost)});
    if (scalar.is(1) && !input.conjugated) return;
    for (int64_t i = 0; i < count; ++i)
        terms[i] = times(factor, conjugate_if_wanted(input.conjugated, terms[i]));
}

template <class T>
void compute(const Elementwise &problem, blasgpu_type type) {
    const int64_t rows = std::min(problem.d.rows, kBlockElements), cols = kBlockElements / rows;
    alignas(T) char room[2][kBlockElements * sizeof(T)];
    T *const x = reinterpret_cast<T *>(room[0]), *const y = reinterpret_cast<T *>(room[1]);
    for (int64_t item = 0; item < problem.d.count; ++item)
        for (int64_t col = 0; col < problem.d.cols; col += cols)
            for (int64_t row = 0; row < problem.d.rows; row += rows) {
                const auto part = [&](const Matrix &whole) {
                    return whole.items(item, 1).block(row, col, rows, cols);
                };
                const Matrix d = part(problem.d);
                const int64_t count = d.elements();
                load_term(problem.alpha, part(problem.a), type, count, x);
                load_term(problem.beta, part(problem.b), type, count, y);
                for (int64_t i = 0; i < count; ++i) x[i] = apply(problem.op, x[i], y[i]);
                convert({d.dense_at(x, type, kHost), d});
            }
}

} // namespace

const char *elementwise(const Elementwise &given) {
    Elementwise problem = given;
    const auto a = protect(given, problem.a), b = protect(given, problem.b);
    const blasgpu_type widest =
        is_complex(given.d.type) ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
    const blasgpu_type type = given.has_one_type() ? given.d.type : widest;
    with_sum_type(type, [&](auto value) { compute<decltype(value)>(problem, type); });
    return "loop";
}

} // namespace blasgpu::cpu
