#include "api/gemm_arguments.hpp"

#include "dispatch/dispatch.hpp"

namespace blasgpu {
namespace {

Gemm build_views(const GemmArguments &given) {
    const bool row_major = is_row_major(given.layout);
    const blasgpu_transpose transa = checked(given.transa, "transa");
    const blasgpu_transpose transb = checked(given.transb, "transb");
    const Size m(given.shape.m, "m"), n(given.shape.n, "n"), k(given.shape.k, "k");
    const Size count(given.shape.count,
                     given.c.convention == Convention::kBlas ? "count" : "batch_count");

    const bool has_output = m.value > 0 && n.value > 0 && count.value > 0;
    const bool has_product = has_output && k.value > 0 && !given.alpha.is(0);
    const bool reads_c = has_output && !given.beta.is(0) && (given.c.data || !given.beta.on_device);
    Gemm gemm{given.alpha,
              reads_c ? given.beta : Scalar{0, 0, nullptr, given.beta.type},
              input_view(given.a, {m, k, count}, row_major, transa, has_product),
              input_view(given.b, {k, n, count}, row_major, transb, has_product),
              given.d ? input_view(given.c, {m, n, count}, row_major, BLASGPU_NO_TRANS, reads_c)
                      : Matrix{},
              output_view(given.output(), {m, n, count}, row_major, has_output),
              given.compute_type,
              given.epilogue};
    if (reads_c && !given.d) gemm.c = gemm.d;
    return gemm;
}

} // namespace

Answer multiply(const char *routine, Context &context, const GemmArguments &given) {
    const Gemm gemm = build_views(given);
    const std::optional<Placement> fixed =
        context.fixed_placement({{"a", gemm.a.device},
                                 {"b", gemm.b.device},
                                 {"c", gemm.c.device},
                                 {given.output().name, gemm.d.device},
                                 {"bias", gemm.epilogue.device},
                                 {"alpha", gemm.alpha.device},
                                 {"beta", gemm.beta.device}});
    const bool has_run = gemm.c.row_major || gemm.d.row_major
                             ? run(context, gemm.with_column_major_output(), fixed)
                             : run(context, gemm, fixed);
    if (!has_run) return Answer::kDeclined;
    if (context.settings.log) log_product(context, routine, given.shape);
    return Answer::kDone;
}

} // namespace blasgpu
