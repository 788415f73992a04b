// Entry points for matrix products: check the arguments, build views, and run.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "api/arguments.hpp"
#include "api/boundary.hpp"

using namespace blasgpu;

namespace {

struct GemmArguments {
    blasgpu_layout layout;
    blasgpu_transpose transa, transb;
    int64_t m, n, k;
    Scalar alpha, beta;
    MatrixArgument a, b, c, d;
};

Gemm build_views(const GemmArguments &given) {
    const bool row_major = is_row_major(given.layout);
    const bool transa = is_transposed(given.transa, "transa");
    const bool transb = is_transposed(given.transb, "transb");
    const Size m(given.m, "m"), n(given.n, "n"), k(given.k, "k");

    const bool has_output = m.value > 0 && n.value > 0;
    const bool has_product = has_output && k.value > 0 && !given.alpha.is(0);
    const bool reads_c = has_output && !given.beta.is(0) && (given.c.data || !given.beta.on_device);
    const Matrix a = view(given.a, m, k, row_major, transa, has_product);
    const Matrix b = view(given.b, k, n, row_major, transb, has_product);
    const Matrix c = view(given.c, m, n, row_major, false, reads_c);
    const Matrix d = view(given.d, m, n, row_major, false, has_output);
    require_distinct_elements(d, given.d.name);
    return {given.alpha, reads_c ? given.beta : Scalar{}, a, b, c, d};
}

Gemm with_column_major_output(Gemm gemm) {
    // A row-major D is a column-major D', and D' = alpha B' A' + beta C'.
    if (gemm.d.row_major)
        gemm = {gemm.alpha,          gemm.beta,           gemm.b.transposed(), gemm.a.transposed(),
                gemm.c.transposed(), gemm.d.transposed(), gemm.compute_type};
    gemm.c = gemm.c.column_major();
    return gemm;
}

void multiply(const char *routine, Context &context, const GemmArguments &given) {
    const Gemm named = build_views(given), gemm = with_column_major_output(named);
    const Workload work = workload_of(gemm, context.settings);
    run(context, gemm,
        context.place({{"a", named.a.device},
                       {"b", named.b.device},
                       {"c", named.c.device},
                       {given.d.name, named.d.device},
                       {"alpha", named.alpha.device},
                       {"beta", named.beta.device}},
                      &work));
    if (context.settings.log)
        std::fprintf(stderr, "%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64 ": %s\n", routine, given.m,
                     given.n, given.k, context.last_kernel);
}

// A program built for an earlier version passes a shorter struct. One built for a later version may
// pass a longer one, if it uses no field that we lack.
blasgpu_gemm_desc read_desc(const blasgpu_gemm_desc *desc) {
    constexpr size_t first_size = offsetof(blasgpu_gemm_desc, a_strides);
    constexpr size_t most_plausible_size = 1024;
    require_sized(desc, "desc", first_size);
    const char *bytes = reinterpret_cast<const char *>(desc);
    if (desc->size > most_plausible_size || desc->size % alignof(blasgpu_gemm_desc) != 0)
        reject("desc->size is ", desc->size, ", but must be the size of the struct, ",
               sizeof *desc);
    const size_t known = std::min(desc->size, sizeof *desc);
    if (std::any_of(bytes + known, bytes + desc->size, [](char byte) { return byte != 0; }))
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "desc->size is ", desc->size, ", and a field beyond the ",
             sizeof *desc, " bytes that this version knows is set");
    blasgpu_gemm_desc whole{};
    std::memcpy(&whole, desc, known);
    return whole;
}

GemmArguments with_defaults(const blasgpu_gemm_desc &desc) {
    const auto matrix = [](const char *name, const void *data, blasgpu_type type, int64_t ld,
                           const int64_t *strides) {
        return MatrixArgument{name, data, type, ld, /*zero_ld_is_dense=*/true, strides};
    };
    const MatrixArgument c =
        matrix("c", desc.c, (desc.d ? type_or_float : output_type_or_float)(desc.c_type, "c_type"),
               desc.ldc, desc.c_strides);
    return {desc.layout ? desc.layout : BLASGPU_COL_MAJOR,
            desc.transa ? desc.transa : BLASGPU_NO_TRANS,
            desc.transb ? desc.transb : BLASGPU_NO_TRANS,
            desc.m,
            desc.n,
            desc.k,
            scalar_at(desc.alpha, 1, "alpha"),
            scalar_at(desc.beta, 0, "beta"),
            matrix("a", desc.a, type_or_float(desc.a_type, "a_type"), desc.lda, desc.a_strides),
            matrix("b", desc.b, type_or_float(desc.b_type, "b_type"), desc.ldb, desc.b_strides),
            c,
            desc.d ? matrix("d", desc.d, output_type_or_float(desc.d_type, "d_type"), desc.ldd,
                            desc.d_strides)
                   : c};
}

} // namespace

blasgpu_status blasgpu_sgemm(blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa,
                             blasgpu_transpose transb, int64_t m, int64_t n, int64_t k, float alpha,
                             const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                             float *c, int64_t ldc) {
    const auto matrix = [](const char *name, const float *data, int64_t ld) {
        return MatrixArgument{name, data, BLASGPU_TYPE_F32, ld, /*zero_ld_is_dense=*/false};
    };
    const char *routine = __func__;
    return guarded(routine, [&] {
        multiply(routine, resolve(ctx),
                 {layout, transa, transb, m, n, k, Scalar{alpha}, Scalar{beta}, matrix("a", a, lda),
                  matrix("b", b, ldb), matrix("c", c, ldc), matrix("c", c, ldc)});
    });
}

blasgpu_status blasgpu_gemm_ex(blasgpu_context *ctx, const blasgpu_gemm_desc *desc) {
    const char *routine = __func__;
    return guarded(routine, [&] {
        const GemmArguments given = with_defaults(read_desc(desc));
        const blasgpu_type compute_type = desc->compute_type ? desc->compute_type : given.d.type;
        if (output_type_or_float(compute_type, "compute_type") != BLASGPU_TYPE_F32)
            fail(BLASGPU_ERROR_NOT_SUPPORTED, "compute_type is BLASGPU_TYPE_F64",
                 desc->compute_type ? "" : " (by default, the output's type)",
                 ", but only BLASGPU_TYPE_F32 is supported");
        multiply(routine, resolve(ctx), given);
    });
}
