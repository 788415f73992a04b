/* What to expect of the back end under test, which BLASGPU_BACKEND names: cpu or cuda. */
#ifndef MACHINE_H
#define MACHINE_H

#include <blasgpu.h>
#include <stdbool.h>

#define CPU_KERNEL "cpu sgemm openblas"
#define FMA_KERNEL "cuda sgemm fma"
#define SPLIT_KERNEL "cuda sgemm split-fp16"

bool on_gpu(void);
bool has_split_kernel(void);

/* How blasgpu_last_kernel starts: for small or strict products, for large ones, when C is only
 * scaled, and when there is nothing to do. */
const char *plain_kernel(void);
const char *tuned_kernel(void);
const char *scale_kernel(void);
const char *no_kernel(void);

/* Library calls that must succeed, turned into expressions. */
blasgpu_device_info first_device(void);
blasgpu_context *new_context(void);
blasgpu_context *context_with(const char *setting, const char *value);
blasgpu_transfer_info last_transfer(blasgpu_context *ctx);
double last_fallback(blasgpu_context *ctx);
size_t workspace_size(blasgpu_context *ctx);

#endif
