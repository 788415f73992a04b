/* The names and texts of the statuses. */
#include <cublas_helpers.h>

#define STATUS(name, text) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, text}

static const struct description {
    const char *name, *text;
} STATUSES[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "there is no handle, or the back end cannot start"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is illegal"),
    STATUS(ARCH_MISMATCH, "the GPU lacks a feature"),
    STATUS(MAPPING_ERROR, "a copy to or from the GPU failed"),
    STATUS(EXECUTION_FAILED, "the GPU failed"),
    STATUS(INTERNAL_ERROR, "an internal error"),
    STATUS(NOT_SUPPORTED, "the call is not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static struct description description_of(cublasStatus_t status) {
    const struct description unknown = {"an unknown status", "an unknown status"};
    const int is_known =
        (unsigned)status < sizeof STATUSES / sizeof *STATUSES && STATUSES[status].name;
    return is_known ? STATUSES[status] : unknown;
}

const char *cublasGetStatusName(cublasStatus_t status) { return description_of(status).name; }
const char *cublasGetStatusString(cublasStatus_t status) { return description_of(status).text; }
