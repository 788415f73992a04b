/* What to expect of the back end under test, which BLASGPU_BACKEND names: cpu or cuda. */
#ifndef MACHINE_H
#define MACHINE_H

#include <blasgpu.h>
#include <stdbool.h>

/* Patterns for CHECK_KERNEL. None names a tile, and " split-k" may follow any of them. */
#define CPU_KERNEL "cpu [a-z0-9]+ openblas"
#define PLAIN_KERNEL "cuda [a-z0-9]+ (fma|tiny|shallow|deep) "
#define SPLIT_KERNEL "cuda [sc]gemm split-fp16 "
#define FP64_KERNEL "cuda [sdcz]gemm fp64-mma "
#define INT8_KERNEL "cuda [dz]gemm int8 "
#define HALF_KERNEL "cuda (h|bf16)gemm (wg)?mma "
#define TF32_KERNEL "cuda [sc]gemm (wg)?mma-tf32 "
#define THREE_M_KERNEL "cuda [cz]gemm fp64-mma-3m "

bool on_gpu(void);
bool on_hopper(void);
/* On Hopper, unless BLASGPU_KERNELS has it act as a GeForce. */
bool has_split_kernel(void);

/* Plain multiply-adds, as `strict` and `portable` ask for. */
const char *plain_kernel(void);
/* What serves each type from 1024 a side. */
const char *tuned_kernel(void);
/* Whatever `standard` allows: for smaller products, a cost model chooses. */
const char *standard_kernel(void);
/* When C is only scaled, and when there is nothing to do. */
const char *scale_kernel(void);
const char *no_kernel(void);

/* Library calls that must succeed, turned into expressions. */
blasgpu_device_info first_device(void);
blasgpu_context *new_context(void);
blasgpu_context *context_with(const char *setting, const char *value);
blasgpu_transfer_info last_transfer(blasgpu_context *ctx);
double last_fallback(blasgpu_context *ctx);
size_t workspace_size(blasgpu_context *ctx);
blasgpu_memory_info memory_info(blasgpu_context *ctx);
void *stream_of(blasgpu_context *ctx);

#endif
