// Entry points for matrix products, in BLAS's form and with a descriptor.
#include <cstddef>

#include "api/boundary.hpp"
#include "api/gemm_arguments.hpp"

using namespace blasgpu;

namespace {

Scalar scalar_of(double value, blasgpu_type type, const char *) {
    return {value, 0, nullptr, type};
}

Scalar scalar_of(const void *pointer, blasgpu_type type, const char *name) {
    return scalar_at(pointer, type, name);
}

constexpr const char *kNames = "ctx layout transa transb m n k alpha a lda b ldb beta c ldc";
constexpr const char *kBatchNames =
    "ctx layout transa transb m n k alpha a lda stridea b ldb strideb "
    "beta c ldc stridec count";

struct BlasMatrix {
    const void *data;
    int64_t ld;
    int64_t stride = 0;
};

// `Factor` is a real number or a pointer to a complex one.
template <class Factor>
blasgpu_status blas_gemm(const char *routine, const char *argument_names, blasgpu_type type,
                         blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa,
                         blasgpu_transpose transb, const GemmShape &shape, Factor alpha,
                         const BlasMatrix &a, const BlasMatrix &b, Factor beta,
                         const BlasMatrix &c) {
    const auto matrix = [&](const char *name, const BlasMatrix &x) {
        return MatrixArgument{name, Convention::kBlas, x.data, type, x.ld, x.stride};
    };
    return guarded(routine, argument_names, [&] {
        Context &context = resolve(ctx);
        return multiply(routine, context,
                        {layout, transa, transb, shape, type,
                         scalar_of(alpha, sum_type_of(type), "alpha"),
                         scalar_of(beta, sum_type_of(type), "beta"), matrix("a", a), matrix("b", b),
                         matrix("c", c), std::nullopt});
    });
}

void require_no_complex_to_real(const GemmArguments &given, bool compute_type_is_default) {
    const auto lose_imaginary_parts = [&](const MatrixArgument &matrix, const char *remedy) {
        reject(matrix.name, "_type is ", int(matrix.type), " and compute_type is ",
               int(given.compute_type), compute_type_is_default ? " (the output's type)" : "",
               ", but nothing is converted from complex to real: ", remedy, " must be complex");
    };
    if (is_complex(given.compute_type)) {
        if (!is_complex(given.output().type)) lose_imaginary_parts(given.output(), "the output");
        return;
    }
    for (const MatrixArgument *input : {&given.a, &given.b, &given.c})
        if (is_complex(input->type) && (input != &given.c || !given.beta.is(0)))
            lose_imaginary_parts(*input, "compute_type");
}

Epilogue epilogue_of(const blasgpu_gemm_desc &desc, blasgpu_type compute_type) {
    if (unsigned(desc.bias_kind) > BLASGPU_BIAS_PER_ROW)
        reject("bias_kind is ", int(desc.bias_kind),
               ", but must be BLASGPU_BIAS_PER_COLUMN (0) or BLASGPU_BIAS_PER_ROW (1)");
    const bool relu = is_relu(desc.activation, compute_type);
    const blasgpu_type type = sum_type_of(compute_type);
    return {desc.bias, type, desc.bias ? locate_aligned(desc.bias, type, "bias") : kHost,
            desc.bias_kind == BLASGPU_BIAS_PER_ROW, relu};
}

GemmArguments with_defaults(const blasgpu_gemm_desc &desc) {
    constexpr Convention convention = Convention::kDescriptor;
    const blasgpu_type c_type =
        (desc.d ? type_or_float : output_type_or_float)(desc.c_type, "c_type");
    const blasgpu_type d_type = desc.d ? output_type_or_float(desc.d_type, "d_type") : c_type;
    const blasgpu_type compute_type =
        desc.compute_type ? output_type_or_float(desc.compute_type, "compute_type") : d_type;
    const auto scalar = [&](const void *pointer, double if_null, const char *name) {
        const blasgpu_type type = sum_type_of(compute_type);
        return pointer ? scalar_at(pointer, type, name) : scalar_of(if_null, type, name);
    };

    GemmArguments given{
        desc.layout ? desc.layout : BLASGPU_COL_MAJOR,
        desc.transa ? desc.transa : BLASGPU_NO_TRANS,
        desc.transb ? desc.transb : BLASGPU_NO_TRANS,
        {desc.m, desc.n, desc.k, desc.batch_count ? desc.batch_count : 1},
        compute_type,
        scalar(desc.alpha, 1, "alpha"),
        scalar(desc.beta, 0, "beta"),
        {"a", convention, desc.a, type_or_float(desc.a_type, "a_type"), desc.lda,
         desc.a_batch_stride, desc.a_strides},
        {"b", convention, desc.b, type_or_float(desc.b_type, "b_type"), desc.ldb,
         desc.b_batch_stride, desc.b_strides},
        {"c", convention, desc.c, c_type, desc.ldc, desc.c_batch_stride, desc.c_strides},
        std::nullopt,
        epilogue_of(desc, compute_type)};
    if (desc.d)
        given.d = {"d", convention, desc.d, d_type, desc.ldd, desc.d_batch_stride, desc.d_strides};
    require_no_complex_to_real(given, !desc.compute_type);
    return given;
}

} // namespace

#define BLASGPU_DEFINE_GEMM(name, type, Factor, Element)                                           \
    blasgpu_status name(blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa,     \
                        blasgpu_transpose transb, int64_t m, int64_t n, int64_t k, Factor alpha,   \
                        const Element *a, int64_t lda, const Element *b, int64_t ldb, Factor beta, \
                        Element *c, int64_t ldc) {                                                 \
        return blas_gemm(__func__, kNames, type, ctx, layout, transa, transb, {m, n, k}, alpha,    \
                         {a, lda}, {b, ldb}, beta, {c, ldc});                                      \
    }                                                                                              \
    blasgpu_status name##_strided_batched(                                                         \
        blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa,                     \
        blasgpu_transpose transb, int64_t m, int64_t n, int64_t k, Factor alpha, const Element *a, \
        int64_t lda, int64_t stridea, const Element *b, int64_t ldb, int64_t strideb, Factor beta, \
        Element *c, int64_t ldc, int64_t stridec, int64_t count) {                                 \
        return blas_gemm(__func__, kBatchNames, type, ctx, layout, transa, transb,                 \
                         {m, n, k, count}, alpha, {a, lda, stridea}, {b, ldb, strideb}, beta,      \
                         {c, ldc, stridec});                                                       \
    }

BLASGPU_DEFINE_GEMM(blasgpu_sgemm, BLASGPU_TYPE_F32, float, float)
BLASGPU_DEFINE_GEMM(blasgpu_dgemm, BLASGPU_TYPE_F64, double, double)
BLASGPU_DEFINE_GEMM(blasgpu_cgemm, BLASGPU_TYPE_COMPLEX_F32, const void *, void)
BLASGPU_DEFINE_GEMM(blasgpu_zgemm, BLASGPU_TYPE_COMPLEX_F64, const void *, void)
BLASGPU_DEFINE_GEMM(blasgpu_hgemm, BLASGPU_TYPE_F16, float, void)
BLASGPU_DEFINE_GEMM(blasgpu_bf16gemm, BLASGPU_TYPE_BF16, float, void)

blasgpu_status blasgpu_gemm_ex(blasgpu_context *ctx, const blasgpu_gemm_desc *desc) {
    const char *routine = __func__;
    return guarded(routine, [&] {
        const blasgpu_gemm_desc whole = read_desc(desc, offsetof(blasgpu_gemm_desc, a_strides));
        const GemmArguments given = with_defaults(whole);
        return (whole.batch_of_pointers ? multiply_listed : multiply)(routine, resolve(ctx), given);
    });
}
