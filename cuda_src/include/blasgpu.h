/* blasgpu: BLAS on the GPU, for arrays in host or device memory.
 *
 * SPDX-License-Identifier: Apache-2.0
 *
 * Rules for every function:
 * - Status 0 is success. After a failure, blasgpu_last_error() says why. A bad argument leaves
 *   every output untouched. Nothing aborts, exits or throws.
 * - `ctx` may be NULL, which means the calling thread's default context. A context serves one
 *   thread at a time.
 * - Each array may be in host or device memory, whoever allocated it. With any host operand, a
 *   call returns when its result is in place. With device operands alone, it is queued on the
 *   context's stream and does not wait.
 */
#ifndef BLASGPU_H
#define BLASGPU_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(blasgpu_EXPORTS)
#define BLASGPU_API __declspec(dllexport)
#elif defined(_WIN32)
#define BLASGPU_API __declspec(dllimport)
#elif defined(__GNUC__)
#define BLASGPU_API __attribute__((visibility("default")))
#else
#define BLASGPU_API
#endif

#define BLASGPU_VERSION_MAJOR 0
#define BLASGPU_VERSION_MINOR 2
#define BLASGPU_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum blasgpu_status {
    BLASGPU_SUCCESS = 0,
    BLASGPU_ERROR_INVALID_ARGUMENT = 1, /* also a bad value in a BLASGPU_* variable */
    BLASGPU_ERROR_NOT_SUPPORTED = 2,
    BLASGPU_ERROR_OUT_OF_MEMORY = 3,
    BLASGPU_ERROR_BACKEND_UNAVAILABLE = 4,
    BLASGPU_ERROR_DEVICE = 5,
    BLASGPU_ERROR_INTERNAL = 6,
    BLASGPU_ERROR_INTERRUPTED = 7, /* by the progress callback */
    BLASGPU_ERROR_DECLINED = 8     /* see blasgpu_set_gpu_only and blasgpu_set_guest */
} blasgpu_status;

/* The message of this thread's last failure, or "". Valid until its next failure. */
BLASGPU_API const char *blasgpu_last_error(void);
/* 1 if that failure came after the call had begun to write its output, which then holds nothing of
 * use. 0 if the output is as it was. A bad argument or a shortage of GPU memory gives 0. */
BLASGPU_API int blasgpu_last_error_changed_output(void);
/* The position of the argument that a BLAS routine rejected in that failure, where `ctx` is 1.
 * It is 0 for any other failure. Of several illegal flags, sizes and strides, the first counts. */
BLASGPU_API int blasgpu_last_error_argument(void);
/* NULL, except once in a process: after auto has turned from CUDA because the machine's NVIDIA GPU
 * is unusable, it gives a text that says why. The library never prints it. */
BLASGPU_API const char *blasgpu_take_warning(void);

/* ---- Contexts and settings ---- */

/* Owns a stream, GPU workspace and settings. Settings start from the BLASGPU_* variables. */
typedef struct blasgpu_context blasgpu_context;

typedef enum blasgpu_backend {
    BLASGPU_BACKEND_AUTO = 0, /* by size and by where the data is; a named one never falls back */
    BLASGPU_BACKEND_CUDA = 1,
    BLASGPU_BACKEND_OPENCL = 2, /* level 3 on host arrays, through CLBlast */
    BLASGPU_BACKEND_CPU = 3
} blasgpu_backend;

typedef enum blasgpu_accuracy {
    BLASGPU_ACCURACY_STANDARD = 0, /* may use tensor cores; keeps the working precision */
    BLASGPU_ACCURACY_STRICT = 1,   /* plain IEEE multiply-adds */
    BLASGPU_ACCURACY_FAST = 2      /* allows less precise methods */
} blasgpu_accuracy;

/* A created context has a stream of its own, which synchronises with CUDA's default stream.
 * A default context uses the default stream itself. */
BLASGPU_API blasgpu_status blasgpu_context_create(blasgpu_context **ctx);
/* Waits for the context's work. Does nothing for NULL. */
BLASGPU_API blasgpu_status blasgpu_context_destroy(blasgpu_context *ctx);

/* `stream` is a cudaStream_t of the GPU's primary CUDA context, and stays the caller's. NULL is
 * CUDA's default stream. */
BLASGPU_API blasgpu_status blasgpu_set_stream(blasgpu_context *ctx, void *stream);
BLASGPU_API blasgpu_status blasgpu_get_stream(blasgpu_context *ctx, void **stream);
BLASGPU_API blasgpu_status blasgpu_set_backend(blasgpu_context *ctx, blasgpu_backend backend);
BLASGPU_API blasgpu_status blasgpu_set_accuracy(blasgpu_context *ctx, blasgpu_accuracy accuracy);
/* -1, the default, means the GPU that holds the operands, or else the thread's current one. */
BLASGPU_API blasgpu_status blasgpu_set_device(blasgpu_context *ctx, int device);
/* For a caller with a BLAS of its own. While `only` is nonzero, a routine that auto would give to
 * the CPU does nothing, and returns BLASGPU_ERROR_DECLINED. */
BLASGPU_API blasgpu_status blasgpu_set_gpu_only(blasgpu_context *ctx, int only);
/* For a caller with a GPU BLAS of its own, and an allocator that may want all of the GPU's memory.
 * While `guest` is nonzero, these hold for the routines of BLAS and for blasgpu_gemm_ex:
 * - Under auto, one that is not expected to beat cuBLAS's default math does nothing, and returns
 *   BLASGPU_ERROR_DECLINED. Under auto or cuda, so does one with an array that is not on the
 *   thread's current GPU.
 * - Workspace goes back to the pool after each call. Once the call has run, CUDA takes it from
 *   there for any allocation that needs it. A call fails with BLASGPU_ERROR_OUT_OF_MEMORY if its
 *   workspace would leave less than a 16th of the GPU's memory free. blasgpu_last_fallback is 0. */
BLASGPU_API blasgpu_status blasgpu_set_guest(blasgpu_context *ctx, int guest);

/* Any setting as text. Letter case, and spaces and quotes around it, are ignored. "" is the
 * default.
 *
 *   name          variable              values (default first)
 *   backend       BLASGPU_BACKEND       auto, cuda, opencl, cpu
 *   accuracy      BLASGPU_ACCURACY      standard, strict, fast
 *   kernels       BLASGPU_KERNELS       auto, portable, sm80, sm86
 *   memory_limit  BLASGPU_MEMORY_LIMIT  none, or bytes, as in 4096, 256M, 1.5G, 2GB or 2 GiB
 *   log           BLASGPU_LOG           0, 1; also off, on, no, yes, false, true
 *   device        BLASGPU_DEVICE        auto, or a GPU's index
 *   opencl_device BLASGPU_OPENCL_DEVICE auto, or an OpenCL device's index
 *   threads       BLASGPU_THREADS       auto, or the most threads that copy host arrays for a GPU
 *   openblas      BLASGPU_OPENBLAS      auto, bundled, numpy (the copy in NumPy's wheel, if loaded)
 *   tuning        BLASGPU_TUNING        auto, none, or the path of a tuning file, in its own case
 *
 * The text from blasgpu_get_option is valid until its next call on the same context. */
BLASGPU_API blasgpu_status blasgpu_set_option(blasgpu_context *ctx, const char *name,
                                              const char *value);
BLASGPU_API blasgpu_status blasgpu_get_option(blasgpu_context *ctx, const char *name,
                                              const char **value);

/* Gets the share of the call that is done, from 0 to 1, and returns nonzero to stop it. */
typedef int (*blasgpu_progress_callback)(double done, void *user_data);

/* A routine with host operands then calls `callback` on the calling thread, with at least
 * `interval` seconds before the first report and between reports. So a short call makes none. One
 * that has made a report ends with a report of 1, which cannot stop it. A stopped call returns
 * BLASGPU_ERROR_INTERRUPTED. The callback must not use `ctx`. NULL turns reports off.
 * On the CPU, only gemm reports. */
BLASGPU_API blasgpu_status blasgpu_set_progress(blasgpu_context *ctx,
                                                blasgpu_progress_callback callback, void *user_data,
                                                double interval);

/* Waits for the work queued on the context's stream. */
BLASGPU_API blasgpu_status blasgpu_synchronize(blasgpu_context *ctx);

/* ---- What ran, and on what ---- */

/* The back end, routine and method of the context's last successful call, or "" before the first:
 *   "cuda sgemm split-fp16 sm90", "opencl dtrsm clblast", "cpu zgemm openblas", ...
 * Beside GEMM's kernels, a GPU has "matrix-vector", "rank-update", "substitution" and "pack", and
 * for arrays "map", "reduce", "scan", "sort", "search", "index", "find" and "series". The CPU has
 * "loop" where OpenBLAS does not serve, and both have "scalar". The method is "scale" or "none" if
 * there was no product to compute. " split-k" follows if the sums of some tiles were shared among
 * multiprocessors. " symmetric" follows if a gemm multiplied a matrix by its own transpose, and
 * made the result exactly symmetric or Hermitian.
 * " (streamed)" follows if host operands had to be cut to fit the GPU's memory or memory_limit. */
BLASGPU_API const char *blasgpu_last_kernel(blasgpu_context *ctx);
/* Its back end alone, at far less cost, or BLASGPU_BACKEND_AUTO before the first call. */
BLASGPU_API blasgpu_backend blasgpu_last_backend(blasgpu_context *ctx);

/* The share (0 to 1) of the last routine's result that the FP16 split or the INT8 product left to a
 * slower method. It is 0 after any other kernel, and after a routine of many products, such as a
 * solve. Waits for that routine. */
BLASGPU_API blasgpu_status blasgpu_last_fallback(blasgpu_context *ctx, double *share);

/* What the last successful routine moved between host and GPU. The caller sets `size`. */
typedef struct blasgpu_transfer_info {
    size_t size;
    size_t uploaded_bytes; /* as they crossed the link */
    size_t downloaded_bytes;
    size_t staged_bytes; /* those of both that went through the library's own pinned memory */
} blasgpu_transfer_info;

BLASGPU_API blasgpu_status blasgpu_last_transfer(blasgpu_context *ctx, blasgpu_transfer_info *info);

/* GPU workspace that the context holds. It grows to the largest need, and is reused. Releasing it
 * also gives the pool's unused memory back to the GPU. */
BLASGPU_API blasgpu_status blasgpu_workspace_size(blasgpu_context *ctx, size_t *bytes);
BLASGPU_API blasgpu_status blasgpu_release_workspace(blasgpu_context *ctx);

BLASGPU_API const char *blasgpu_version(void);

/* For these structs, the caller sets `size` to sizeof the struct. The texts last for ever. */
typedef struct blasgpu_info {
    size_t size;
    const char *backend;     /* what would serve a large call: "cuda", "opencl", "cpu" or "none" */
    const char *cpu_library; /* OpenBLAS's own description, or why it cannot be loaded */
    const char *gpu_problem; /* why CUDA has no usable GPU, or "" */
    int device_count;
} blasgpu_info;

typedef struct blasgpu_device_info {
    size_t size;
    const char *name;
    size_t memory_bytes;
    int capability_major;
    int capability_minor;
    int multiprocessors;
} blasgpu_device_info;

BLASGPU_API blasgpu_status blasgpu_get_info(blasgpu_context *ctx, blasgpu_info *info);
BLASGPU_API blasgpu_status blasgpu_get_device_info(int device, blasgpu_device_info *info);

typedef struct blasgpu_opencl_info {
    size_t size;
    const char *problem; /* why the opencl back end cannot run, or "" */
    int device_count;    /* on all platforms together */
} blasgpu_opencl_info;

typedef struct blasgpu_opencl_device_info {
    size_t size;
    const char *name;
    const char *platform;
    const char *kind; /* "gpu", "cpu" or "other" */
    size_t memory_bytes;
    int has_double;
} blasgpu_opencl_device_info;

/* These load the machine's OpenCL drivers. */
BLASGPU_API blasgpu_status blasgpu_get_opencl_info(blasgpu_opencl_info *info);
BLASGPU_API blasgpu_status blasgpu_get_opencl_device_info(int device,
                                                          blasgpu_opencl_device_info *info);
/* The index of the device on which the context would run under the opencl back end. */
BLASGPU_API blasgpu_status blasgpu_get_opencl_device(blasgpu_context *ctx, int *device);

/* ---- Tuning ---- */

/* A context reads the file that `pyblasgpu tune` wrote when it is made, and whenever its tuning
 * setting is set. A file that cannot be used is no failure: the defaults serve. */
typedef struct blasgpu_tuning_info {
    size_t size;
    const char *path;    /* of the file, whether or not it exists, or "" */
    const char *problem; /* why it is ignored, or "" */
    int is_in_use;
} blasgpu_tuning_info;

BLASGPU_API blasgpu_status blasgpu_get_tuning_info(blasgpu_context *ctx, blasgpu_tuning_info *info);
/* NULL, except once for each file that is ignored: it then gives that `problem`. */
BLASGPU_API const char *blasgpu_take_tuning_warning(void);

/* ---- Memory ---- */

/* Device memory. Under cpu or opencl, or under auto with no CUDA GPU, it is host memory, so the
 * same program runs anywhere. Zero bytes give NULL. */
BLASGPU_API blasgpu_status blasgpu_malloc(blasgpu_context *ctx, void **pointer, size_t bytes);
/* Pinned (page-locked) host memory, which crosses the link with no copy on the host. Under cpu or
 * opencl, or under auto with no CUDA GPU, it is ordinary host memory. Zero bytes give NULL. */
BLASGPU_API blasgpu_status blasgpu_malloc_pinned(blasgpu_context *ctx, void **pointer,
                                                 size_t bytes);

enum { BLASGPU_HOST = -1, BLASGPU_DEFAULT_PLACE = -2 };

/* Memory from a pool, for work on the context's stream from now on. It is far quicker than
 * blasgpu_malloc. `place` is a GPU's index, BLASGPU_HOST, or BLASGPU_DEFAULT_PLACE for where
 * blasgpu_malloc would put it. The pool keeps freed memory until blasgpu_release_workspace, or
 * until the library runs short. */
BLASGPU_API blasgpu_status blasgpu_malloc_async(blasgpu_context *ctx, void **pointer, size_t bytes,
                                                int place);
/* Takes NULL or a pointer from any of those, and waits for all work that may use it. Like cudaFree,
 * it spoils a capture that was begun through CUDA. */
BLASGPU_API blasgpu_status blasgpu_free(blasgpu_context *ctx, void *pointer);
/* The same, but for pool memory it does not wait. Only work that is already queued on the context's
 * stream, or ordered before that, may still use the memory. */
BLASGPU_API blasgpu_status blasgpu_free_async(blasgpu_context *ctx, void *pointer);

/* Of the GPU that blasgpu_malloc would use, or else of the host. The caller sets `size`. */
typedef struct blasgpu_memory_info {
    size_t size;
    size_t allocated_bytes; /* by the functions above in this process, and not freed yet */
    size_t pool_bytes;      /* that the pool has taken from the GPU, in use or not */
    size_t free_bytes;      /* that no process has taken */
} blasgpu_memory_info;

BLASGPU_API blasgpu_status blasgpu_get_memory_info(blasgpu_context *ctx, blasgpu_memory_info *info);

/* Copies in any direction, in order with the context's stream. The ranges must not overlap. */
BLASGPU_API blasgpu_status blasgpu_copy(blasgpu_context *ctx, void *destination, const void *source,
                                        size_t bytes);
/* The index of the GPU that holds `pointer`, or -1 for host memory. */
BLASGPU_API blasgpu_status blasgpu_pointer_device(const void *pointer, int *device);
/* Makes the context's later work wait for what is now queued on another cudaStream_t. After
 * blasgpu_capture_begin, the host waits for a stream that is not being captured. Otherwise it does
 * nothing if just one of the two streams is being captured. */
BLASGPU_API blasgpu_status blasgpu_wait_for_stream(blasgpu_context *ctx, void *stream);

/* ---- CUDA graphs ---- */

/* Calls on device operands can be captured, with these functions or with CUDA's own on the
 * context's stream. They are then recorded, and run at each launch of the graph.
 * - A scalar in host memory is recorded by value, and one in device memory is read at each launch.
 * - A call for the GPU that would wait, as any with a host array or result does, fails. The capture
 *   goes on. A call that the CPU serves runs at once, and is not recorded.
 * - A graph has a workspace of its own. It also keeps, for as long as it lives, the memory that was
 *   allocated from the pool or freed during its capture. */
typedef struct blasgpu_graph blasgpu_graph;

/* Needs a GPU. Until the capture ends, the context has another stream. */
BLASGPU_API blasgpu_status blasgpu_capture_begin(blasgpu_context *ctx);
/* With NULL for `graph`, the recorded calls are dropped. */
BLASGPU_API blasgpu_status blasgpu_capture_end(blasgpu_context *ctx, blasgpu_graph **graph);
/* Whether the context's stream is being captured, by whomever. */
BLASGPU_API blasgpu_status blasgpu_is_capturing(blasgpu_context *ctx, int *capturing);
/* Queues the graph on the context's stream. */
BLASGPU_API blasgpu_status blasgpu_graph_launch(blasgpu_context *ctx, blasgpu_graph *graph);
/* Launches that are queued still run. Does nothing for NULL. */
BLASGPU_API blasgpu_status blasgpu_graph_destroy(blasgpu_graph *graph);

/* ---- BLAS ---- */

/* The values are those of CBLAS. */
typedef enum blasgpu_layout { BLASGPU_ROW_MAJOR = 101, BLASGPU_COL_MAJOR = 102 } blasgpu_layout;

typedef enum blasgpu_transpose {
    BLASGPU_NO_TRANS = 111,
    BLASGPU_TRANS = 112,
    BLASGPU_CONJ_TRANS = 113,
    BLASGPU_CONJ_NO_TRANS = 114 /* for omatcopy alone */
} blasgpu_transpose;

typedef enum blasgpu_uplo { BLASGPU_UPPER = 121, BLASGPU_LOWER = 122 } blasgpu_uplo;
typedef enum blasgpu_diag { BLASGPU_NON_UNIT = 131, BLASGPU_UNIT = 132 } blasgpu_diag;
typedef enum blasgpu_side { BLASGPU_LEFT = 141, BLASGPU_RIGHT = 142 } blasgpu_side;

typedef enum blasgpu_type {
    BLASGPU_TYPE_DEFAULT = 0,
    BLASGPU_TYPE_F32 = 1,
    BLASGPU_TYPE_F64 = 2,
    BLASGPU_TYPE_F16 = 3,
    /* For a product, integers serve as inputs only, and are converted as if through double. */
    BLASGPU_TYPE_I8 = 4,
    BLASGPU_TYPE_U8 = 5,
    BLASGPU_TYPE_I16 = 6,
    BLASGPU_TYPE_U16 = 7,
    BLASGPU_TYPE_I32 = 8,
    BLASGPU_TYPE_U32 = 9,
    BLASGPU_TYPE_I64 = 10,
    BLASGPU_TYPE_U64 = 11,
    BLASGPU_TYPE_BF16 = 12,
    BLASGPU_TYPE_COMPLEX_F32 = 13,
    BLASGPU_TYPE_COMPLEX_F64 = 14,
    BLASGPU_TYPE_BOOL = 15 /* one byte, which holds 0 or 1. It counts as an integer */
} blasgpu_type;

/* Each routine takes `ctx` and then CBLAS's arguments, and does what reference BLAS does.
 * - A complex number is two floats (c) or two doubles (z), the real part first, aligned as one of
 *   them. Whatever goes by pointer may be in host or device memory, scalars and results too.
 * - Where BLAS returns a value, the last argument points to it. An index counts from 0.
 * - With a negative increment, the pointer is still the lowest address. In level 1, an increment
 *   may be 0 and n may be negative, which counts as 0.
 * - With beta = 0, the output is not read. With alpha = 0, the inputs are not, but scal multiplies.
 * - An output may overlap an input, which is then read as it was before the call.
 * - A fused routine does what its two steps would do one after the other, so z may be y. On device
 *   arrays, it finds the result as it writes y, and its method ends in " fused". */
#include "blasgpu_routines.h"

/* ---- Solvers ---- */

/* Each takes `ctx`, LAPACKE's arguments and `info`, and does what reference LAPACK does.
 * - Every pointer may be in host or device memory. With device memory alone, a call does not wait.
 * - A singular or indefinite matrix is a success, with `info` above 0. Then gesv, posv and trtrs
 *   leave B as it was, potrf has factored the leading block of order info - 1, and the results of
 *   getri and gels are undefined. For the routines that cannot fail so, `info` may be NULL.
 * - Pivots count from 1. One that is out of range is a bad argument in host memory, and counts as
 *   no swap in device memory.
 * - `trans` may be any of the three, in every type. The B of gels has max(m, n) rows.
 * - An output may overlap an input, which is then read as it was, but not another output.
 * - A batch has one `info` for each item. Strides count elements, and an input's may be 0. */
#include "blasgpu_solvers.h"

/* ---- Matrix products ---- */

#include "blasgpu_products.h"

/* ---- What would run ---- */

typedef struct blasgpu_kernel_info {
    size_t size;
    const char *name;       /* as in blasgpu_last_kernel, or NULL for an index beyond the last */
    const char *shape_kind; /* under which a tuning file weighs it for this product */
    double seconds;         /* the library's estimate, before any tuning */
} blasgpu_kernel_info;

/* The kernels that the context's settings allow on its CUDA GPU, for `count` products with a
 * column-major m x n result. Indices count from 0. The least estimate times its weight wins. */
BLASGPU_API blasgpu_status blasgpu_get_kernel_info(blasgpu_context *ctx, blasgpu_type compute_type,
                                                   int64_t m, int64_t n, int64_t k, int64_t count,
                                                   int index, blasgpu_kernel_info *info);

/* The GPU that would serve a solver on host arrays, or BLASGPU_HOST. A caller with several steps
 * can then upload once. `solver` is "getrf", "getrs", "gesv", "solve", "potrf", "potrs", "posv",
 * "trtrs", "geqrf" or "gels". A is m x n, and B has `nrhs` columns, in each of `count` items. */
BLASGPU_API blasgpu_status blasgpu_get_solver_device(blasgpu_context *ctx, const char *solver,
                                                     blasgpu_type type, int64_t m, int64_t n,
                                                     int64_t nrhs, int64_t count, int *device);

#include "blasgpu_arrays.h"

#ifdef __cplusplus
}
#endif

#endif
