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

std::optional<Placement> fixed_placement(const Context &context, const Gemm &gemm,
                                         const char *output_name) {
    return context.fixed_placement({{"a", gemm.a.device},
                                    {"b", gemm.b.device},
                                    {"c", gemm.c.device},
                                    {output_name, gemm.d.device},
                                    {"bias", gemm.epilogue.device},
                                    {"alpha", gemm.alpha.device},
                                    {"beta", gemm.beta.device}});
}

// It spares the usual call a copy.
bool run_as_given(Context &context, const Gemm &gemm, const std::optional<Placement> &fixed) {
    return gemm.c.row_major || gemm.d.row_major
               ? run(context, gemm.with_column_major_output(), fixed)
               : run(context, gemm, fixed);
}

Answer logged(const char *routine, Context &context, const GemmShape &shape, bool has_run) {
    if (!has_run) return Answer::kDeclined;
    if (context.settings.log) log_product(context, routine, shape);
    return Answer::kDone;
}

// `form` says which of the arrays of pointers are in use.
Gemm item_of(GemmArguments one, const Gemm &form, int64_t item) try {
    const auto follow = [&](MatrixArgument &x, const Matrix &array) {
        x.data = array.empty() ? nullptr : static_cast<const void *const *>(x.data)[item];
    };
    follow(one.a, form.a), follow(one.b, form.b), follow(one.c, one.d ? form.c : form.d);
    if (one.d) follow(*one.d, form.d);
    return build_views(one);
} catch (const Error &error) {
    fail(error.status, error.what(), ", in item ", item, " of the batch");
}

// All are checked before the first runs.
bool run_items(Context &context, const GemmArguments &one, const PointerBatch &batch) {
    const char *output_name = one.output().name;
    for (int64_t item = 0; item < batch.count; ++item)
        fixed_placement(context, item_of(one, batch.form, item), output_name);
    for (int64_t item = 0; item < batch.count; ++item) {
        const Gemm gemm = item_of(one, batch.form, item);
        try {
            if (run_as_given(context, gemm, fixed_placement(context, gemm, output_name))) continue;
            if (item == 0) return false;
            fail(BLASGPU_ERROR_DECLINED, kDeclined);
        } catch (Error &error) {
            if (item > 0) error.output = OutputState::kPartlyOverwritten;
            throw;
        }
    }
    return true;
}

} // namespace

Answer multiply(const char *routine, Context &context, const GemmArguments &given) {
    const Gemm gemm = build_views(given);
    const std::optional<Placement> fixed = fixed_placement(context, gemm, given.output().name);
    return logged(routine, context, given.shape, run_as_given(context, gemm, fixed));
}

Answer multiply_listed(const char *routine, Context &context, const GemmArguments &given) {
    GemmArguments one = given;
    one.shape.count = 1;
    const PointerBatch batch{build_views(one), Size(given.shape.count, "batch_count").value};
    const Gemm &form = batch.form;
    if (form.changes_nothing()) return multiply(routine, context, one);

    const char *output_name = given.output().name;
    for (const auto &[name, array] :
         {std::pair{"a", &form.a}, {"b", &form.b}, {"c", &form.c}, {output_name, &form.d}}) {
        if (array->empty()) continue;
        locate_aligned(array->data, BLASGPU_TYPE_U64, name);
        if (array->on_host() != form.d.on_host())
            reject(name, " and ", output_name,
                   " are arrays of pointers, and must both be in host or in device memory");
    }
    const bool has_run =
        form.d.on_host() ? run_items(context, one, batch)
                         : run(context, PointerBatch{form.with_column_major_output(), batch.count},
                               *fixed_placement(context, form, output_name));
    return logged(routine, context, given.shape, has_run);
}

} // namespace blasgpu
