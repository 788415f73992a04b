/* Arrays of any rank. Include blasgpu.h, which has the rules for every function.
 *
 * SPDX-License-Identifier: Apache-2.0
 *
 * Under auto, these functions keep host arrays on the CPU, but for blasgpu_matmul. Where the GPU
 * serves host arrays, they must fit it whole. The same call repeats bit for bit.
 */

#define BLASGPU_MAX_RANK 64

/* An array in host or device memory. `shape` and `strides` are in host memory.
 * - Views broadcast as in NumPy: their last axes are paired, and a missing axis or a length of 1
 *   repeats an input. The order of the axes costs nothing.
 * - An output is not conjugated, and has strides of which each steps over all that the smaller
 *   ones reach.
 * - An output may overlap an input, which is then read as it was before the call.
 * - An `axis` counts from 0, or from the last if it is negative. Indices count from 0. "C order"
 *   is that in which the last axis goes fastest, whatever the strides.
 * - A value that is stored as a bool becomes whether it is not 0. An integer wraps to fit another.
 *   A float that is stored as an integer loses its fraction and stops at the type's limits, and NaN
 *   becomes 0. Only a bool is converted from complex to real. */
typedef struct blasgpu_view {
    void *data; /* the element whose indices are all 0. It may be NULL if there is none */
    blasgpu_type type;
    int conjugated; /* the values are the conjugates of what `data` holds */
    int rank;       /* 0 for a single number */
    const int64_t *shape;
    const int64_t *strides; /* counted in elements. They may be negative, or 0 in an input */
} blasgpu_view;

/* ---- Element by element ---- */

/* out = op(inputs). blasgpu_routines.h lists the operators, with the inputs that each takes.
 * - If the inputs and `out` are all integers, an operator that gives integers or bools works in 64
 *   bits, exactly. Those are unsigned if an input is U64 and none is signed. U64 beside a signed
 *   input counts as a float, but for SELECT, MASK and the operators on bits. Dividing by 0 gives 0.
 * - Otherwise the work is done in the float type of the arrays, if all that are not bool have the
 *   same one, and else in double precision. A GPU whose FP64 is slow takes single for that, if
 *   floats hold all inputs and `out` is no wider. The work is complex if an input or `out` is, so
 *   the square root of -1 is NaN in a real `out`, and i in a complex one. A complex POWER always
 *   works in double.
 * - An input of rank 0 in host memory is a number. It is read at once, as a graph can record. For a
 *   float `out`, it is rounded to that precision (float for F16 and BF16).
 * - The arrays of NEXT_AFTER are all F32 or all F64. */
BLASGPU_API blasgpu_status blasgpu_map(blasgpu_context *ctx, blasgpu_operator op, int count,
                                       const blasgpu_view *const *inputs, const blasgpu_view *out);

/* Copies one triangle of each matrix in the last two axes, and zeroes the rest. The triangle ends
 * with diagonal `k`, where 0 is the main one and 1 the one above it. `x` broadcasts to `out`. */
BLASGPU_API blasgpu_status blasgpu_triangle(blasgpu_context *ctx, blasgpu_uplo uplo, int64_t k,
                                            const blasgpu_view *x, const blasgpu_view *out);

/* ---- Reductions, running totals and sorting ---- */

typedef enum blasgpu_reduction {
    BLASGPU_SUM = 0,
    BLASGPU_SUM_OF_PRODUCTS = 1, /* of two inputs, which broadcast. Most others take one */
    BLASGPU_NORM_1 = 2,          /* the sum of the moduli */
    BLASGPU_NORM_2 = 3,          /* safe from overflow and underflow */
    BLASGPU_NORM_INF = 4,        /* the largest modulus, or NaN if any is NaN */
    BLASGPU_MEAN = 5,            /* NaN for no terms */
    BLASGPU_PRODUCT = 6,         /* 1 for no terms */
    BLASGPU_COUNT = 7,           /* of the terms that are not 0. In a bool, whether any is not 0 */
    BLASGPU_ALL = 8,             /* whether no term is 0 */
    /* The next eight are not for complex inputs, and need a term. */
    BLASGPU_LARGEST = 9, /* NaN if any is NaN */
    BLASGPU_SMALLEST = 10,
    BLASGPU_LARGEST_NUMBER = 11, /* NaN only if all are */
    BLASGPU_SMALLEST_NUMBER = 12,
    /* The place of the first term that gives that result, in C order over the reduced axes. */
    BLASGPU_INDEX_OF_LARGEST = 13,
    BLASGPU_INDEX_OF_SMALLEST = 14,
    BLASGPU_INDEX_OF_LARGEST_NUMBER = 15,
    BLASGPU_INDEX_OF_SMALLEST_NUMBER = 16,
    BLASGPU_SQUARED_DISTANCE = 17 /* the sum of the squared moduli of two inputs' differences */
} blasgpu_reduction;

/* Reduces the inputs along each axis that `out` lacks, or along which its length is 1. Totals are
 * kept in double precision, or in pairs of floats where FP64 is slow and `out` is no wider than
 * single. Integers are compared exactly, and their SUM and PRODUCT wrap if `out` is an integer too.
 * One evenly spaced vector goes to dot, asum or nrm2 where its types allow. More than 2^36 terms
 * are refused if they repeat elements, as with a stride of 0. */
BLASGPU_API blasgpu_status blasgpu_reduce(blasgpu_context *ctx, blasgpu_reduction op, int count,
                                          const blasgpu_view *const *inputs,
                                          const blasgpu_view *out);

/* Element i of `out` along `axis` is the reduction of elements 0 to i of `x`, which has its shape.
 * `op` is SUM, PRODUCT, or one of the four from LARGEST to SMALLEST_NUMBER. */
BLASGPU_API blasgpu_status blasgpu_scan(blasgpu_context *ctx, blasgpu_reduction op,
                                        const blasgpu_view *x, int axis, const blasgpu_view *out);

/* Sorts along `axis`, from the smallest unless `descending`. Equal elements keep their order, -0
 * equals 0, and NaN counts as the largest. `x` is not complex. `values` has its shape and type, and
 * `indices`, which says where each came from, has its shape and the type I64. Either may be NULL.
 */
BLASGPU_API blasgpu_status blasgpu_sort(blasgpu_context *ctx, const blasgpu_view *x, int axis,
                                        int descending, const blasgpu_view *values,
                                        const blasgpu_view *indices);

/* ---- Indices, which have the type I64 ---- */

/* What the caller promises of its indices. Any may be joined with |. */
enum {
    /* Without this, they are checked first, which waits for those on a GPU. With it, one that is
     * out of range all the same takes 0, and puts nothing. */
    BLASGPU_INDICES_IN_RANGE = 1,
    BLASGPU_INDICES_DISTINCT = 2 /* it spares a put the search for the last of equal ones */
};

/* out[.., i, ..] = x[.., indices[.., i, ..], ..], where i is on `axis`. All three have one rank.
 * `indices` broadcasts to `out`, and so does `x` on the other axes. A negative index counts from
 * the end. `x` and `out` have one type. */
BLASGPU_API blasgpu_status blasgpu_take(blasgpu_context *ctx, const blasgpu_view *x, int axis,
                                        const blasgpu_view *indices, int promises,
                                        const blasgpu_view *out);

/* out[.., indices[.., i, ..], ..] = values[.., i, ..], and the rest of `out` stays. `indices` has
 * the rank of `out`, and broadcasts to it on the other axes. `values` has the type of `out`, and
 * broadcasts to the elements that are set. Of equal indices, the last wins. */
BLASGPU_API blasgpu_status blasgpu_put(blasgpu_context *ctx, const blasgpu_view *values, int axis,
                                       const blasgpu_view *indices, int promises,
                                       const blasgpu_view *out);

/* The places of the elements that are not 0, in C order. `out` has rank 1. It gets the first that
 * fit, and -1 beyond the last, so find its length with BLASGPU_COUNT. */
BLASGPU_API blasgpu_status blasgpu_find(blasgpu_context *ctx, const blasgpu_view *x,
                                        const blasgpu_view *out);

/* For each element of `x`, the number of elements of `sorted` that are smaller, or with `after`
 * that are not larger. `sorted` has rank 1, the type of `x`, and the ascending order of
 * blasgpu_sort. `x` broadcasts to `out`. */
BLASGPU_API blasgpu_status blasgpu_search(blasgpu_context *ctx, const blasgpu_view *sorted,
                                          const blasgpu_view *x, int after,
                                          const blasgpu_view *out);

/* ---- Making values ---- */

/* Element i of `out`, in C order, is start + i step. The product and the sum are each rounded to
 * double. */
BLASGPU_API blasgpu_status blasgpu_range(blasgpu_context *ctx, double start, double step,
                                         const blasgpu_view *out);

typedef enum blasgpu_distribution {
    BLASGPU_UNIFORM = 0, /* between 0 and 1, and never either */
    BLASGPU_NORMAL = 1   /* with mean 0 and variance 1 */
} blasgpu_distribution;

/* Element i of `out`, in C order, is number `first` + i of the sequence that `seed` names, from
 * Philox4x32-10. So add the count of elements to `first` for the next call. `out` is F32 or F64.
 * Uniform values are the same on every back end, and normal ones but for rounding. */
BLASGPU_API blasgpu_status blasgpu_random(blasgpu_context *ctx, blasgpu_distribution distribution,
                                          uint64_t seed, uint64_t first, const blasgpu_view *out);

/* ---- Products, whose results are floats ---- */

/* Zero the struct and set `size`. The fields mean what they do in blasgpu_gemm_desc. */
typedef struct blasgpu_matmul_desc {
    size_t size;
    blasgpu_type compute_type;
    blasgpu_activation activation;
    const void *alpha;
    const void *beta;
    const blasgpu_view *c;    /* broadcasts to `out`, and is not conjugated. NULL means `out` */
    const blasgpu_view *bias; /* of any type and stride: one row or one column of the result */
} blasgpu_matmul_desc;

/* out = activation(alpha a b + beta c + bias), or just a b if `desc` is NULL. As in numpy.matmul,
 * the last two axes hold the matrices, and the others are a batch that broadcasts. An `a` of rank 1
 * is a row, and such a `b` is a column; `out` then lacks that axis. It runs as dot, gemv or gemm,
 * in as few strided batches as the strides allow, and reports the progress of the whole. */
BLASGPU_API blasgpu_status blasgpu_matmul(blasgpu_context *ctx, const blasgpu_view *a,
                                          const blasgpu_view *b, const blasgpu_view *out,
                                          const blasgpu_matmul_desc *desc);

/* ---- Element by element, with factors ---- */

/* The form of a call, which may serve many calls at once. Zero the struct and set `size`. */
typedef struct blasgpu_elementwise_desc {
    size_t size;
    blasgpu_operator op;
    blasgpu_type a_type; /* default for all three: F32. Nothing is converted from complex to real */
    blasgpu_type b_type;
    blasgpu_type d_type;
    int conjugate_a;
    int conjugate_b;
    int dimensions; /* 0, for a single element, to 3 */
    int64_t shape[3];
    int64_t a_strides[3]; /* counted in elements. They may be negative, or 0 in an input */
    int64_t b_strides[3];
    int64_t d_strides[3];
} blasgpu_elementwise_desc;

/* D = op(alpha A, beta B), as by blasgpu_map. The factors may be what reductions leave on the
 * device.
 * - `alpha` and `beta` have D's type (float for F16 and BF16), and NULL means 1. Unlike in BLAS, a
 *   factor of 0 multiplies.
 * - NULL for `a` or `b` stands for ones. So BLASGPU_MULTIPLY with no `b` scales, copies or
 *   converts, and with neither it fills. */
BLASGPU_API blasgpu_status blasgpu_elementwise(blasgpu_context *ctx,
                                               const blasgpu_elementwise_desc *desc,
                                               const void *alpha, const void *a, const void *beta,
                                               const void *b, void *d);
