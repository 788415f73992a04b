#include "cpu/long_sums.hpp"

#include <cstring>

#include "cpu/for_each_element.hpp"

namespace blasgpu::cpu {
namespace {

// A reduction's slices are as short as its speed allows. Dense ones have many running sums.
constexpr int64_t kStridedTerms = 1 << 12, kDenseTerms = 1 << 18;

template <class Visit>
void for_each_float(const Operand &x, Visit visit) {
    if (!is_complex(x.matrix.type)) return for_each_element<float>(x, visit);
    for_each_element<Complex<float>>(x, [&](Complex<float> &z) { visit(z.re), visit(z.im); });
}

int64_t terms_of(const Operation &operation) {
    return is_reduction(operation.kind) ? operation.a.rows() : operation.a.cols();
}

int64_t terms_in_slice(const Operation &operation) {
    if (!is_reduction(operation.kind)) return kMostFloatTerms;
    const bool is_dense = operation.a.matrix.step == 1 && operation.b.matrix.step == 1;
    return is_dense ? kDenseTerms : kStridedTerms;
}

// The argument that counts the terms is the last size, except in a gemv that transposes.
int index_of_terms(const Request &request) {
    int index = request.routine.parameter_count - 1;
    while (request.routine.parameters[index].role != Role::kSize) --index;
    const bool transposes = request.operation.kind == Kind::kMatrixVector &&
                            (request.arguments[1].integer == BLASGPU_TRANS ||
                             request.arguments[1].integer == BLASGPU_CONJ_TRANS);
    return index - transposes;
}

// CBLAS takes the lowest address, which is the last element's if the increment is negative.
void point_arguments_at_operands(Request &request) {
    for (int i = 0; i < request.routine.parameter_count; ++i)
        if (const auto member = request.routine.parameters[i].operand)
            request.arguments[i] =
                reinterpret_cast<void *>((request.operation.*member).memory().span().begin);
}

void set_beta_to_zero(Request &request) {
    static constexpr Complex<float> zero{};
    request.operation.beta = {0};
    request.operation.c.is_read = false;
    for (int i = 0; i < request.routine.parameter_count; ++i)
        if (const Parameter &parameter = request.routine.parameters[i];
            parameter.role == Role::kBeta)
            request.arguments[i] = is_complex(parameter.type) ? Argument(&zero) : Argument(0.0);
}

} // namespace

void WideTotals::add(const Operand &slice_result) {
    size_t next = 0;
    for_each_float(slice_result, [&](float part) {
        if (next == parts_.size()) parts_.push_back(0);
        parts_[next++] += part;
    });
}

void WideTotals::finish(const Operand &result) {
    add(result);
    size_t next = 0;
    for_each_float(result, [&](float &part) { part = float(parts_[next++]); });
}

// nrm2 sums in a wider type already. The other routines' sums are no longer than the side of a
// square or a band that fits in memory.
bool has_long_sums(const Operation &operation) {
    if (std::max(operation.a.rows(), operation.a.cols()) <= kStridedTerms) return false;
    const Kind kind = operation.kind;
    const bool sums = kind == Kind::kDot || kind == Kind::kAbsoluteSum ||
                      kind == Kind::kMatrixVector || kind == Kind::kRankK || kind == Kind::kRank2K;
    return sums && !is_double(operation.type) && operation.a.is_general() &&
           operation.a.storage == Storage::kDense &&
           terms_of(operation) > terms_in_slice(operation);
}

void sum_in_slices(const Request &whole, const std::function<void(const Request &)> &run) {
    const Operation &operation = whole.operation;
    const int64_t terms = terms_of(operation), most = terms_in_slice(operation);
    Request slice = whole;
    // A reduction's result may lie within its input.
    Complex<float> result_apart{};
    if (is_reduction(operation.kind)) slice.operation.c.matrix.data = &result_apart;
    WideTotals totals;
    for (int64_t first = 0; first < terms; first += most) {
        const int64_t count = std::min(most, terms - first);
        const auto cut = [&](const Operand &x, bool is_vector) {
            return is_vector ? x.block(first, 0, count, 1) : x.block(0, first, x.rows(), count);
        };
        if (first > 0) totals.add(slice.operation.c), set_beta_to_zero(slice);
        slice.operation.a = cut(operation.a, is_reduction(operation.kind));
        slice.operation.b = cut(operation.b, !is_level_3(operation.kind));
        slice.arguments[index_of_terms(whole)] = count;
        point_arguments_at_operands(slice);
        run(slice);
    }
    totals.finish(slice.operation.c);
    if (is_reduction(operation.kind))
        std::memcpy(operation.c.matrix.data, &result_apart, operation.c.matrix.bytes());
}

} // namespace blasgpu::cpu
