/* Sizes are passed on as pointers to int64_t. On a little-endian machine that suits a library with
 * 32-bit integers too, and so does an info that starts as 0. */
#include "compat/lapack.h"

#include <stdio.h>
#include <string.h>

#include "compat/environment.h"
#include "compat/fortran.h"
#include "compat/libraries.h"
#include "compat/offer.h"

enum {
    WIDEST_PANEL = 256,
    /* Under auto. Below this, the transfers cost more than the GPU saves. */
    LEAST_ORDER = 2048,
    LEAST_RIGHT_SIDES = 64
};

typedef const void *In;
typedef void Gemm(const Route *, const char *, const char *, In, In, In, In, In, In, In, In, In,
                  void *, In);
typedef void Trsm(const Route *, const char *, const char *, const char *, const char *, In, In, In,
                  In, In, void *, In);
typedef void Herk(const Route *, const char *, const char *, In, In, In, In, In, In, void *, In);

/* Generated. Each runs on the core, or on its route's target. */
Gemm choose_sgemm_, choose_dgemm_, choose_cgemm_, choose_zgemm_;
Trsm choose_strsm_, choose_dtrsm_, choose_ctrsm_, choose_ztrsm_;
Herk choose_ssyrk_, choose_dsyrk_, choose_cherk_, choose_zherk_;

static const float FLOAT_SIGNS[][2] = {{1, 0}, {-1, 0}};
static const double DOUBLE_SIGNS[][2] = {{1, 0}, {-1, 0}};

typedef struct {
    char letter;
    size_t bytes;
    const void *one, *minus_one;
    Gemm *gemm;
    Trsm *trsm;
    Herk *herk;
} Type;

static const Type TYPES[] = {
    {'s', 4, FLOAT_SIGNS[0], FLOAT_SIGNS[1], choose_sgemm_, choose_strsm_, choose_ssyrk_},
    {'d', 8, DOUBLE_SIGNS[0], DOUBLE_SIGNS[1], choose_dgemm_, choose_dtrsm_, choose_dsyrk_},
    {'c', 8, FLOAT_SIGNS[0], FLOAT_SIGNS[1], choose_cgemm_, choose_ctrsm_, choose_cherk_},
    {'z', 16, DOUBLE_SIGNS[0], DOUBLE_SIGNS[1], choose_zgemm_, choose_ztrsm_, choose_zherk_}};

/* ---- The program's own routines ---- */

enum { GEMM, TRSM, HERK, GETRF, GETRS, POTRF, LASWP, PARTS };

typedef struct {
    const Type *type;
    Route routes[PARTS];
    Symbol symbols[PARTS];
    char names[PARTS][32];
} Lapack;

/* Finds them as the program's LAPACK would. Returns false if one is missing. */
static bool find_parts(Lapack *lapack, const Route *route, char letter) {
    lapack->type = TYPES;
    while (lapack->type->letter != letter) lapack->type++;
    const char *stems[] = {
        "gemm", "trsm", strchr("sd", letter) ? "syrk" : "herk", "getrf", "getrs", "potrf", "laswp"};
    const Decoration decoration = route->symbol->decoration;
    for (int part = 0; part < PARTS; part++) {
        char *name = lapack->names[part];
        snprintf(name, sizeof lapack->names[part], "%s%c%s_%s",
                 decoration == SCIPY || decoration == SCIPY_WIDE ? "scipy_" : "", letter,
                 stems[part], decoration == WIDE || decoration == SCIPY_WIDE ? "64_" : "");
        const bool is_blas = part < GETRF;
        void *own = (is_blas ? own_blas_function : own_lapack_function)(name, route->target);
        if (!own && !is_blas) return false;
        lapack->symbols[part] = (Symbol){.name = name};
        lapack->routes[part] = (Route){.target = own,
                                       .has_wide_integers = route->has_wide_integers,
                                       .symbol = &lapack->symbols[part]};
    }
    return true;
}

static bool is_worth_splitting(Lapack *lapack, const Route *route, char type, int64_t order) {
    return order >= (backend_is_named() ? WIDEST_PANEL + 1 : LEAST_ORDER) &&
           core_takes_offers(route) && find_parts(lapack, route, type);
}

typedef struct {
    char *data;
    int64_t ld;
} Block;

static Block from(const Lapack *lapack, Block a, int64_t row, int64_t column) {
    return (Block){a.data + (row + column * a.ld) * lapack->type->bytes, a.ld};
}

static void *pivots_from(const Lapack *lapack, void *pivots, int64_t index) {
    return (char *)pivots + index * (lapack->routes[GETRF].has_wide_integers ? 8 : 4);
}

/* Applies the pivots from `first` up to `end`, or with a direction of -1, undoes them. */
static void swap_rows(const Lapack *lapack, int64_t columns, Block a, int64_t first, int64_t end,
                      const void *pivots, int64_t direction) {
    void (*laswp)(In, void *, In, In, In, In, In) = lapack->routes[LASWP].target;
    laswp(&columns, a.data, &a.ld, &(int64_t){first + 1}, &end, pivots, &direction);
}

/* `flags` are the side, the triangle, the transpose and the diagonal. */
static void divide(const Lapack *lapack, const char flags[4], int64_t m, int64_t n, Block a,
                   Block b) {
    lapack->type->trsm(&lapack->routes[TRSM], &flags[0], &flags[1], &flags[2], &flags[3], &m, &n,
                       lapack->type->one, a.data, &a.ld, b.data, &b.ld);
}

/* ---- The algorithms. A factorisation returns its info. ---- */

static int64_t first_half(int64_t order) { return (order / 2 + 63) / 64 * 64; }

static int64_t factor_lu(const Lapack *lapack, int64_t m, int64_t n, Block a, void *pivots) {
    const Route *own = &lapack->routes[GETRF];
    const int64_t order = m < n ? m : n;
    int64_t info = 0;
    if (order <= WIDEST_PANEL) {
        void (*getrf)(In, In, void *, In, void *, void *) = own->target;
        getrf(&m, &n, a.data, &a.ld, pivots, &info);
        return info;
    }
    const int64_t half = first_half(order), rows = m - half, columns = n - half;
    const Block right = from(lapack, a, 0, half), below = from(lapack, a, half, 0);
    const Block corner = from(lapack, a, half, half);

    info = factor_lu(lapack, m, half, a, pivots);
    swap_rows(lapack, columns, right, 0, half, pivots, 1);
    divide(lapack, "LLNU", half, columns, a, right);
    lapack->type->gemm(&lapack->routes[GEMM], "N", "N", &rows, &columns, &half,
                       lapack->type->minus_one, below.data, &a.ld, right.data, &a.ld,
                       lapack->type->one, corner.data, &a.ld);
    const int64_t later =
        factor_lu(lapack, rows, columns, corner, pivots_from(lapack, pivots, half));
    for (int64_t i = half; i < order; i++) {
        void *pivot = pivots_from(lapack, pivots, i);
        store_integer(own, pivot, integer_at(own, pivot) + half);
    }
    swap_rows(lapack, half, a, half, order, pivots, 1);
    return info == 0 && later > 0 ? half + later : info;
}

static void solve_lu(const Lapack *lapack, char trans, int64_t n, int64_t nrhs, Block a,
                     const void *pivots, Block b) {
    if (nrhs < LEAST_RIGHT_SIDES) {
        void (*getrs)(In, In, In, In, In, In, void *, In, void *, size_t) =
            lapack->routes[GETRS].target;
        getrs(&trans, &n, &nrhs, a.data, &a.ld, pivots, b.data, &b.ld, &(int64_t){0}, 1);
    } else if (trans == 'N') {
        swap_rows(lapack, nrhs, b, 0, n, pivots, 1);
        divide(lapack, "LLNU", n, nrhs, a, b);
        divide(lapack, "LUNN", n, nrhs, a, b);
    } else {
        divide(lapack, (char[]){'L', 'U', trans, 'N'}, n, nrhs, a, b);
        divide(lapack, (char[]){'L', 'L', trans, 'U'}, n, nrhs, a, b);
        swap_rows(lapack, nrhs, b, 0, n, pivots, -1);
    }
}

static int64_t factor_cholesky(const Lapack *lapack, char uplo, int64_t n, Block a) {
    int64_t info = 0;
    if (n <= WIDEST_PANEL) {
        void (*potrf)(In, In, void *, In, void *, size_t) = lapack->routes[POTRF].target;
        potrf(&uplo, &n, a.data, &a.ld, &info, 1);
        return info;
    }
    const int64_t half = first_half(n), rest = n - half;
    const bool is_lower = uplo == 'L';
    const Block side = is_lower ? from(lapack, a, half, 0) : from(lapack, a, 0, half);
    const Block corner = from(lapack, a, half, half);

    info = factor_cholesky(lapack, uplo, half, a);
    if (info) return info;
    if (is_lower)
        divide(lapack, "RLCN", rest, half, a, side);
    else
        divide(lapack, "LUCN", half, rest, a, side);
    lapack->type->herk(&lapack->routes[HERK], &uplo, is_lower ? "N" : "C", &rest, &half,
                       lapack->type->minus_one, side.data, &a.ld, lapack->type->one, corner.data,
                       &a.ld);
    info = factor_cholesky(lapack, uplo, rest, corner);
    return info ? half + info : 0;
}

/* ---- The routines. An illegal argument is left for the program's own to report. ---- */

bool split_getrf(const Route *route, char type, int64_t m, int64_t n, void *a, int64_t lda,
                 void *ipiv, void *info) {
    Lapack lapack;
    if (lda < m || !is_worth_splitting(&lapack, route, type, m < n ? m : n)) return false;
    store_integer(route, info, factor_lu(&lapack, m, n, (Block){a, lda}, ipiv));
    return true;
}

bool split_getrs(const Route *route, char type, char trans, int64_t n, int64_t nrhs, void *a,
                 int64_t lda, void *ipiv, void *b, int64_t ldb, void *info) {
    Lapack lapack;
    trans = upper_case(trans);
    const bool is_legal = memchr("NTC", trans, 3) && lda >= n && ldb >= n;
    if (!is_legal || nrhs < LEAST_RIGHT_SIDES || !is_worth_splitting(&lapack, route, type, n))
        return false;
    solve_lu(&lapack, trans, n, nrhs, (Block){a, lda}, ipiv, (Block){b, ldb});
    store_integer(route, info, 0);
    return true;
}

bool split_gesv(const Route *route, char type, int64_t n, int64_t nrhs, void *a, int64_t lda,
                void *ipiv, void *b, int64_t ldb, void *info) {
    Lapack lapack;
    if (nrhs < 1 || lda < n || ldb < n || !is_worth_splitting(&lapack, route, type, n))
        return false;
    const int64_t zero_pivot = factor_lu(&lapack, n, n, (Block){a, lda}, ipiv);
    if (!zero_pivot) solve_lu(&lapack, 'N', n, nrhs, (Block){a, lda}, ipiv, (Block){b, ldb});
    store_integer(route, info, zero_pivot);
    return true;
}

bool split_potrf(const Route *route, char type, char uplo, int64_t n, void *a, int64_t lda,
                 void *info) {
    Lapack lapack;
    uplo = upper_case(uplo);
    if (!memchr("LU", uplo, 2) || lda < n || !is_worth_splitting(&lapack, route, type, n))
        return false;
    store_integer(route, info, factor_cholesky(&lapack, uplo, n, (Block){a, lda}));
    return true;
}
