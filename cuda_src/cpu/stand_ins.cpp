#include "cpu/stand_ins.hpp"

#include "base/error.hpp"
#include "cpu/openblas.hpp"

namespace blasgpu::cpu {
namespace {

// OpenBLAS finds the far end of a vector in its own integers, but widens a matrix's offsets. Even
// with wide integers, a few routines cut a stride to 32 bits.
bool is_usable(const Operand &x, Role role, int64_t stride, bool has_wide_integers) {
    if (!x.matrix.aligned() || stride < -INT32_MAX || stride > INT32_MAX) return false;
    return has_wide_integers || role != Role::kVector || stride == 1 ||
           x.memory().span().bytes() / alignment_of(x.matrix.type) <= INT32_MAX;
}

// In level 2, OpenBLAS copies up to two vectors with gaps into its buffer.
bool is_too_long_to_gather(const Operand &x, const Routine &routine) {
    return routine.level == 2 && x.matrix.step != 1 &&
           x.matrix.bytes() > OpenBlas::kBufferBytes / 4;
}

// Some versions of complex spr misplace a reversed vector, and of syr double lda in 32 bits.
bool misleads_lapack(const Request &request, int64_t stride) {
    return is_lapacks(request) && (stride < 0 || stride > INT32_MAX / 2);
}

} // namespace

std::optional<int> size_beyond_32_bits(const Request &request) {
    for (int i = 0; i < request.routine.parameter_count; ++i)
        if (request.routine.parameters[i].role == Role::kSize &&
            request.arguments[i].integer > INT32_MAX)
            return i;
    return std::nullopt;
}

bool is_lapacks(const Request &request) {
    const Operation &operation = request.operation;
    return request.routine.level == 2 && is_complex(operation.type) &&
           (operation.a.structure == Structure::kSymmetric ||
            operation.c.structure == Structure::kSymmetric);
}

void StandIns::ComplexScalar::stand_in(const Scalar &scalar, Argument &argument) {
    if (scalar.type == BLASGPU_TYPE_COMPLEX_F32)
        argument = &(in_floats = {float(scalar.re), float(scalar.im)});
    if (scalar.type == BLASGPU_TYPE_COMPLEX_F64) argument = &(in_doubles = {scalar.re, scalar.im});
}

StandIns::StandIns(Request &request, bool has_wide_integers) {
    const Routine &routine = request.routine;
    if (const auto i = has_wide_integers ? std::nullopt : size_beyond_32_bits(request))
        fail(BLASGPU_ERROR_NOT_SUPPORTED, routine.parameters[*i].name, " is ",
             request.arguments[*i].integer, ", but this build's OpenBLAS has 32-bit sizes");
    const bool has_complex_scalars = is_complex(routine.type);
    for (int i = 0; i < routine.parameter_count; ++i) {
        const Parameter &parameter = routine.parameters[i];
        if (has_complex_scalars && parameter.role == Role::kAlpha)
            alpha_.stand_in(request.operation.alpha, request.arguments[i]);
        if (has_complex_scalars && parameter.role == Role::kBeta)
            beta_.stand_in(request.operation.beta, request.arguments[i]);
        if (!parameter.operand) continue;
        Operand &x = request.operation.*parameter.operand;
        const bool has_stride = parameter.role != Role::kValues && x.storage != Storage::kPacked;
        const int64_t stride = has_stride ? request.arguments[i + 1].integer : 0;
        if (x.empty() || (is_usable(x, parameter.role, stride, has_wide_integers) &&
                          !is_too_long_to_gather(x, routine) && !misleads_lapack(request, stride)))
            continue;

        request.arguments[i] = replace_with_copy(x);
        if (has_stride)
            request.arguments[i + 1] =
                parameter.role == Role::kVector ? x.matrix.step : x.memory().ld;
    }
}

void *StandIns::replace_with_copy(Operand &x) {
    auto &[original, copy, memory] = items_.emplace_back();
    memory.reset(new char[x.memory().bytes()]);
    original = x;
    x = copy = x.dense_at(memory.get(), kHost);
    if (x.is_read) convert(original.memory(), copy.memory(), x.mask());
    return memory.get();
}

void StandIns::copy_outputs_back() const {
    for (const auto &[original, copy, memory] : items_)
        if (original.is_written) convert(copy.memory(), original.memory(), original.mask());
}

} // namespace blasgpu::cpu
