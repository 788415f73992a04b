// The entry point for products of views.
#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/vector_routes.hpp"
#include "api/view_arguments.hpp"
#include "dispatch/dispatch.hpp"
#include "dispatch/packed_copy.hpp"

using namespace blasgpu;

namespace {

// A view as a stack of matrices, with an axis of length 1 for each side that a vector lacks.
struct Stack : OwnedView {
    Stack(const View &x, bool has_rows, bool has_cols)
        : OwnedView(x, std::max(2, x.rank + !has_rows + !has_cols)) {
        for (int back = 0, given = 0; back < rank; ++back)
            if ((back == 0 && !has_cols) || (back == 1 && !has_rows))
                set_axis(back, 1, 0);
            else
                set_axis(back, x.length(given), x.stride(given)), ++given;
    }
};

void check_shapes(const View &a, const View &b, const View &out) {
    if (a.rank == 0 || b.rank == 0)
        reject(a.rank ? "b" : "a", " has rank 0, but a factor needs at least 1");
    const bool has_rows = a.rank > 1, has_cols = b.rank > 1;
    const auto refuse = [&](const char *cause) {
        reject("out has shape ", shape_text(out), ", a has ", shape_text(a), " and b has ",
               shape_text(b), ", but ", cause);
    };
    if (a.length(0) != b.length(has_cols)) refuse("a's columns must match b's rows");
    const int sides = has_rows + has_cols;
    if (out.rank < sides || (has_cols && out.length(0) != b.length(0)) ||
        (has_rows && out.length(has_cols) != a.length(1)))
        refuse("out must have a's rows and b's columns");
    if (out.rank - sides + 2 > kMostAxes) refuse("the batch has too many axes");
    for (const View *x : {&a, &b})
        for (int back = 2; back < x->rank; ++back)
            if (x->length(back) != 1 && x->length(back) != out.length(back - 2 + sides))
                refuse("the batches must broadcast to out's");
}

// All but the arrays.
Matmul arithmetic_of(const blasgpu_matmul_desc &desc, const View &out) {
    const blasgpu_type type =
        desc.compute_type ? output_type_or_float(desc.compute_type, "compute_type") : out.type;
    require_no_complex_to_real({nullptr, type}, "compute_type", out.type, "out");
    const blasgpu_type sums = sum_type_of(type);
    const auto scalar = [&](const void *pointer, double if_null, const char *name) {
        return pointer ? scalar_at(pointer, sums, name) : Scalar{if_null, 0, nullptr, sums};
    };
    return {{},
            {},
            {},
            {},
            scalar(desc.alpha, 1, "alpha"),
            scalar(desc.beta, 0, "beta"),
            type,
            {nullptr, sums, kHost, false, is_relu(desc.activation, type)}};
}

std::unique_ptr<PackedCopy> plain_copy(Context &context, const View &x, blasgpu_type type,
                                       const std::optional<Placement> &fixed) {
    // Earlier work on the stream may be writing a pinned input.
    if (x.on_host() && fixed && fixed->device != kHost) context.gpu.synchronize();
    auto copy = std::make_unique<PackedCopy>(context, x, type, x.device, PackedCopy::Form::kPlain);
    copy->load();
    return copy;
}

// Points the epilogue at the bias, or at a copy that suits it, which the result keeps.
std::unique_ptr<PackedCopy> set_bias(Context &context, Matmul &problem, const View &bias,
                                     const std::optional<Placement> &fixed) {
    Epilogue &epilogue = problem.epilogue;
    epilogue.per_row = bias.length(1) > 1;
    OwnedView values(bias, 1);
    values.set_axis(0, problem.out.length(epilogue.per_row), bias.stride(epilogue.per_row));
    epilogue.bias = bias.data, epilogue.device = bias.device;
    const bool is_aligned = Matrix{bias.data, bias.type}.aligned();
    const bool is_apart = !may_overlap(values, problem.out);
    if (bias.type == epilogue.type && values.is_packed() && !bias.conjugated && is_aligned &&
        is_apart)
        return nullptr;
    auto copy = plain_copy(context, values, epilogue.type, fixed);
    epilogue.bias = copy->view().data;
    return copy;
}

// gemv is worth a copy of a vector that is conjugated or of another type. The result keeps it.
std::unique_ptr<PackedCopy> suit_vector_to_gemv(Context &context, Matmul &problem) {
    const bool is_column = problem.out.length(0) == 1;
    const View &matrix = is_column ? problem.a : problem.b;
    View &vector = is_column ? problem.b : problem.a;
    const blasgpu_type type = problem.out.type;
    if (vector.type == type && !vector.conjugated) return nullptr;
    const bool is_gemv = vector.data && problem.out.length(is_column) > 1 &&
                         vector.elements() == problem.a.length(0) && matrix.type == type;
    if (!is_gemv) return nullptr;

    find_device(problem.a, "a"), find_device(problem.b, "b");
    auto copy =
        plain_copy(context, vector, type,
                   context.fixed_placement({{"a", problem.a.device}, {"b", problem.b.device}}));
    vector = copy->view();
    return copy;
}

// A matrix of the product, or a vector with the side of length 1 that it lacks.
Matrix as_matrix(const View &x, bool has_rows, bool has_cols) {
    Matrix matrix{x.data, x.type, has_rows ? x.length(has_cols) : 1, has_cols ? x.length(0) : 1,
                  has_cols ? x.stride(0) : 0};
    matrix.step = has_rows ? x.stride(has_cols) : 0;
    return matrix.tidied().with_shortest_steps();
}

// Whether it is one product in one type, with no factor, addend or epilogue.
bool is_plain(const View &a, const View &b, const View &out, const blasgpu_matmul_desc &desc) {
    const auto is_like_out = [&](const View &x) {
        return x.data && x.rank <= 2 && x.type == out.type && !x.conjugated;
    };
    const bool has_extras = desc.alpha || desc.beta || desc.c || desc.bias || desc.activation ||
                            (desc.compute_type && desc.compute_type != out.type);
    return is_like_out(a) && is_like_out(b) && out.rank == a.rank + b.rank - 2 && !has_extras;
}

// The commonest call needs no stacks, batches or copies, which would take as long as a small
// product.
Answer multiply_plainly(blasgpu_context *ctx, Context &context, const View &a, const View &b,
                        const View &out, bool may_be_level_1_or_2) {
    const bool has_rows = a.rank > 1, has_cols = b.rank > 1;
    const blasgpu_type sums = sum_type_of(out.type);
    Gemm gemm{{1, 0, nullptr, sums},
              {0, 0, nullptr, sums},
              as_matrix(a, has_rows, true),
              as_matrix(b, true, has_cols),
              {},
              as_matrix(out, has_rows, has_cols),
              out.type,
              {nullptr, sums}};
    const GemmShape shape = gemm.shape();
    if (may_be_level_1_or_2 && (shape.m == 1 || shape.n == 1) &&
        ran_as_vector_routine(ctx, gemm.with_column_major_output()))
        return Answer::kDone;

    gemm.a.device = locate_aligned(a.data, a.type, "a");
    gemm.b.device = locate_aligned(b.data, b.type, "b");
    gemm.d.device = locate_aligned(out.data, out.type, "out");
    const std::optional<Placement> fixed = context.fixed_placement(
        {{"a", gemm.a.device}, {"b", gemm.b.device}, {"out", gemm.d.device}});
    if (!run(context, gemm.with_column_major_output(), fixed)) return Answer::kDeclined;
    if (context.settings.log) log_product(context, "blasgpu_matmul", shape);
    return Answer::kDone;
}

Answer multiply(blasgpu_context *ctx, const View &given_a, const View &given_b,
                const View &given_out, const blasgpu_matmul_desc *given_desc) {
    Context &context = resolve(ctx);
    check_shapes(given_a, given_b, given_out);
    const bool may_be_level_1_or_2 =
        !given_desc && context.settings.backend != BLASGPU_BACKEND_OPENCL;
    if (given_out.rank == 0) require_an_end(given_a.length(0), given_a, given_b);
    // A solver's commonest call is spared the rest, which takes a tenth of its time.
    const bool is_plain_dot = given_a.rank == 1 && given_b.rank == 1 && given_out.rank == 0 &&
                              !given_a.conjugated && !given_b.conjugated;
    if (may_be_level_1_or_2 && is_plain_dot &&
        ran_as_vector_routine(ctx,
                              Reduction{{given_out, given_a, given_b}, BLASGPU_SUM_OF_PRODUCTS}))
        return Answer::kDone;

    const blasgpu_matmul_desc desc =
        given_desc ? read_desc(given_desc, sizeof desc) : blasgpu_matmul_desc{};
    if (is_plain(given_a, given_b, given_out, desc))
        return multiply_plainly(ctx, context, given_a, given_b, given_out, may_be_level_1_or_2);
    const bool has_rows = given_a.rank > 1, has_cols = given_b.rank > 1;
    const auto like_out = [&](const blasgpu_view *given, const char *name) {
        const View x = checked_input(given, name);
        require_broadcast(x, name, given_out);
        if (x.rank > given_out.rank) reject(name, " has more axes than out");
        return x;
    };
    const Stack a(given_a, has_rows, true), b(given_b, true, has_cols),
        out(given_out, has_rows, has_cols);
    const Stack c(desc.c ? like_out(desc.c, "c") : given_out, has_rows, has_cols);
    Stack bias(desc.bias ? like_out(desc.bias, "bias") : View{}, has_rows, has_cols);
    if (c.conjugated) reject("c is conjugated, which it cannot be");
    if (bias.data && bias.elements() != std::max(bias.length(0), bias.length(1)))
        reject("bias has shape ", shape_text(bias),
               ", but must be one row or one column of the result");

    Matmul problem = arithmetic_of(desc, out);
    const char *compute_name = desc.compute_type ? "compute_type" : "out";
    if (out.data) problem.out = out;
    if (out.data && a.data && !problem.alpha.is(0)) problem.a = a, problem.b = b;
    if (out.data && !problem.beta.is(0)) problem.c = c;
    for (const auto &[x, name] : {std::pair<const View &, const char *>{a, "a"},
                                  {b, "b"},
                                  {problem.c, "c"},
                                  {bias, "bias"}})
        require_no_complex_to_real(x, name, problem.compute_type, compute_name);

    const bool may_be_vector = may_be_level_1_or_2 && (out.length(0) == 1 || out.length(1) == 1);
    const auto kept_vector = may_be_vector ? suit_vector_to_gemv(context, problem) : nullptr;
    if (may_be_vector)
        if (const Batches batches(problem);
            batches.count() == 1 && ran_as_vector_routine(ctx, batches[0]))
            return Answer::kDone;

    find_device(problem.a, "a"), find_device(problem.b, "b"), find_device(problem.c, "c");
    find_device(problem.out, "out"), find_device(bias, "bias");
    const std::optional<Placement> fixed = context.fixed_placement({{"a", problem.a.device},
                                                                    {"b", problem.b.device},
                                                                    {"c", problem.c.device},
                                                                    {"out", problem.out.device},
                                                                    {"bias", bias.device},
                                                                    {"alpha", problem.alpha.device},
                                                                    {"beta", problem.beta.device}});
    const auto kept_bias =
        bias.data && out.data ? set_bias(context, problem, bias, fixed) : nullptr;
    if (!run(context, problem, fixed)) return Answer::kDeclined;
    if (context.settings.log) {
        const int64_t m = out.length(1), n = out.length(0);
        log_product(context, "blasgpu_matmul",
                    {m, n, a.length(0), out.data ? out.elements() / (m * n) : 1});
    }
    return Answer::kDone;
}

} // namespace

blasgpu_status blasgpu_matmul(blasgpu_context *ctx, const blasgpu_view *a, const blasgpu_view *b,
                              const blasgpu_view *out, const blasgpu_matmul_desc *desc) {
    return guarded(__func__, "ctx a b out desc", [&] {
        const View left = checked_input(a, "a"), right = checked_input(b, "b");
        const View result = checked_output(out, "out");
        if (is_integer(result.type))
            reject("out has the integer type ", int(result.type),
                   ", but needs a float or complex one");
        return multiply(ctx, left, right, result, desc);
    });
}
