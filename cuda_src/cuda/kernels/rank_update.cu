// The rank-update family: adds one or two outer products to what a matrix stores.
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

// Adds alpha along(i) across(j) to element i of run j.
template <class T>
struct Term {
    Factor<T> alpha;
    Vector<T> along, across;

    explicit Term(const Operation &update)
        : alpha(update.alpha), along(update.c.matrix.row_major ? update.second_factor() : update.a),
          across(update.c.matrix.row_major ? update.a : update.second_factor()) {}
};

template <class T>
constexpr int kRunsEach = 64 / sizeof(T);

template <class T, class... Terms>
__global__ void __launch_bounds__(kBlockThreads)
    rank_update(Stored<T> a, Sheet<kRunsEach<T>> sheet, Terms... terms) {
    constexpr int each = kRunsEach<T>;
    follow_previous_kernel();
    const Runs &runs = a.runs;
    const int64_t i = sheet.place(), first_j = sheet.first_run();
    // Of this thread's runs, those from `first` to `end` hold its place.
    const int first = max(int64_t(0), min(i - runs.after - first_j, int64_t(each)));
    const int end =
        max(int64_t(0), min(min(runs.count, i + runs.before + 1) - first_j, int64_t(each)));
    if (i >= runs.length || first >= end || (is_zero(terms.alpha.get()) || ...)) return;
    const auto exists = [&](int e) { return e >= first && e < end; };
    T *const start = a.in_run(i, first_j);
    const int64_t pitch = runs.pitch + runs.growth * first_j;
    const auto place = [&](int e) { return start + e * pitch + runs.growth * (e * (e + 1) / 2); };

    T values[each];
#pragma unroll
    for (int e = 0; e < each; ++e) values[e] = load_if(exists(e), place(e));
    const auto add_term = [&](const Term<T> &term) {
        const T along = scale(term.alpha.get(), term.along.get_if(true, i));
#pragma unroll
        for (int e = 0; e < each; ++e)
            values[e] = multiply_add(along, term.across.get_if(exists(e), first_j + e), values[e]);
    };
    (add_term(terms), ...);
    const bool is_hermitian = a.structure == Structure::kHermitian;
#pragma unroll
    for (int e = 0; e < each; ++e)
        store_if(exists(e), place(e), real_if(is_hermitian && i == first_j + e, values[e]));
}

} // namespace

void queue_rank_update(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        const Stored<T> a(operation.c);
        const Sheet<kRunsEach<T>> sheet(a.runs);
        if (operation.kind == Kind::kRank1)
            launch<rank_update<T, Term<T>>>(pass, sheet.blocks(), a, sheet, Term<T>(operation));
        else
            launch<rank_update<T, Term<T>, Term<T>>>(pass, sheet.blocks(), a, sheet,
                                                     Term<T>(operation),
                                                     Term<T>(operation.second_term()));
    });
    pass.outcome.method = "rank-update";
}

} // namespace blasgpu::cuda
