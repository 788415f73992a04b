#include "compat/cublas/preloaded/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/contexts.h"
#include "compat/ending.h"
#include "compat/environment.h"
#include "compat/failures.h"

/* Programs repeat their shapes, and to be declined by the core takes microseconds. */
enum { REMEMBERED = 16 };
static _Thread_local struct Problem declined[REMEMBERED];
static _Thread_local unsigned oldest_declined;

bool is_promising(Call *call, struct Problem problem) {
    /* Below this many multiply-adds, a program does not even load the core. */
    const double least_work = backend_is_named() ? 1 : 1 << 24;
    if (1.0 * problem.m * problem.n * problem.k * problem.count < least_work) return false;
    problem.name = call->name;
    for (int i = 0; i < REMEMBERED; i++)
        if (declined[i].m == problem.m && memcmp(&declined[i], &problem, sizeof problem) == 0)
            return false;
    call->problem = problem;
    return true;
}

static bool is_tf32_forced(void) {
    const char *value = getenv("NVIDIA_TF32_OVERRIDE");
    return value && strcmp(value, "1") == 0;
}

/* Returns false if the caller has asked for arithmetic of its own choice. */
static bool find_modes(Call *call) {
    if (is_tf32_forced()) return false;
    if (call->is_legacy) return find_legacy_stream(&call->stream);
    if (!call->handle) return true;
    typedef cublasStatus_t (*Getter)(cublasHandle_t, void *);
    cublasMath_t math;
    return !((Getter)OWN(call, cublasGetMathMode))(call->handle, &math) &&
           (math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == CUBLAS_DEFAULT_MATH &&
           !((Getter)OWN(call, cublasGetPointerMode_v2))(call->handle, &call->pointer_mode) &&
           !((Getter)OWN(call, cublasGetStream_v2))(call->handle, &call->stream);
}

static int place_of(const void *pointer) {
    int place = BLASGPU_HOST;
    CORE(blasgpu_pointer_device)(pointer, &place);
    return place;
}

static blasgpu_status prepare_context(Call *call) {
    const blasgpu_status status = CORE(blasgpu_set_stream)(call->context, call->stream);
    if (status || call->place != BLASGPU_HOST) return status;
    /* The CPU knows nothing of the stream's earlier work. */
    return backend_is_named() ? CORE(blasgpu_synchronize)(call->context) : BLASGPU_ERROR_DECLINED;
}

bool begin_call(Call *call, const void *output) {
    if (!find_modes(call)) return false;
    if (borrow_guest_context(&call->context) != BLASGPU_SUCCESS) {
        warn_of_fallback(call->name, "the program's own cuBLAS", failure_reason());
        return false;
    }
    call->place = place_of(output), call->scalars_taken = 0;
    CORE(feholdexcept)(&call->floating_point);
    const blasgpu_status status = prepare_context(call);
    return !status || end_call(call, status);
}

const void *scalar_of(Call *call, const void *given, size_t bytes) {
    if (!given) return NULL;
    if (call->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        return place_of(given) == call->place ? given : NULL;
    /* The core would read managed memory later. */
    return memcpy(&call->scalars[call->scalars_taken++], given, bytes);
}

static void log_call(const Call *call) {
    const struct Problem *p = &call->problem;
    char batch[32] = "";
    if (p->count != 1) snprintf(batch, sizeof batch, " count=%" PRId64, p->count);
    const char *(*last_kernel)(blasgpu_context *) = (void *)CORE(blasgpu_last_kernel);
    fprintf(stderr, "%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64 "%s: %s\n", call->name, p->m, p->n,
            p->k, batch, last_kernel(call->context));
}

/* Returns whether the call has lost its output, and so cannot be passed on. */
static bool report_failure(Call *call, blasgpu_status status) {
    if (status == BLASGPU_ERROR_DECLINED) {
        declined[oldest_declined++ % REMEMBERED] = call->problem;
        return false;
    }
    if (!core_error_changed_output()) {
        /* An argument is for cuBLAS to judge, and a full GPU is no fault. */
        if (status != BLASGPU_ERROR_INVALID_ARGUMENT && status != BLASGPU_ERROR_OUT_OF_MEMORY)
            warn_of_fallback(call->name, "the program's own cuBLAS", failure_reason());
        return false;
    }
    if (call->is_legacy) end_program(call->name, failure_reason());
    fprintf(stderr, "blasgpu: %s: %s\n", call->name, failure_reason());
    call->status = CUBLAS_STATUS_EXECUTION_FAILED;
    return true;
}

bool end_call(Call *call, blasgpu_status status) {
    const bool is_served = !status || report_failure(call, status);
    if (!status) has_served = true;
    if (!status && calls_are_logged()) log_call(call);
    if (!status) print_core_warnings(call->context);
    CORE(fesetenv)(&call->floating_point);
    return_guest_context(call->context);
    return is_served;
}

bool serve_desc(Call *call, blasgpu_gemm_desc desc) {
    const bool is_half = desc.compute_type == BLASGPU_TYPE_F16 ||
                         desc.compute_type == BLASGPU_TYPE_BF16 || desc.a_type == BLASGPU_TYPE_I8;
    if ((is_half && !backend_is_named()) || !desc.lda || !desc.ldb || !desc.ldc) return false;
    if (!begin_call(call, desc.d ? desc.d : desc.c)) return false;
    desc.alpha = scalar_of(call, desc.alpha, scalar_bytes(&desc));
    desc.beta = scalar_of(call, desc.beta, scalar_bytes(&desc));
    if (!desc.alpha || !desc.beta) return end_call(call, BLASGPU_ERROR_DECLINED);
    return end_call(call, CORE(blasgpu_gemm_ex)(call->context, &desc));
}

bool serve_product(Call *call, const product *p) {
    const bool leaves_choice =
        (p->compute_type == CUBLAS_COMPUTE_32F || p->compute_type == CUBLAS_COMPUTE_64F) &&
        (p->algorithm == CUBLAS_GEMM_DEFAULT || p->algorithm == CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    blasgpu_gemm_desc desc;
    const struct Problem problem = {NULL, p->m, p->n, p->k, p->count, p->a.type};
    return leaves_choice && is_promising(call, problem) && describe(p, &desc) &&
           serve_desc(call, desc);
}
