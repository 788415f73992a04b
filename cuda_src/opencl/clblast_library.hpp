// CLBlast's functions, loaded at run time.
#pragma once

#include <string>
#include <tuple>

#include "base/types.hpp"
#include "opencl/api.hpp"

namespace blasgpu::opencl {

// Each starts with the layout, both transposes, m, n and k. An operand is a buffer, an offset, a
// leading dimension and, in a batch, a stride.
template <class T>
struct ClblastFunctions {
    Status (*scratch_size)(int, int, int, size_t, size_t, size_t, size_t a_offset, size_t lda,
                           size_t b_offset, size_t ldb, size_t c_offset, size_t ldc, Handle *queue,
                           size_t *bytes);
    Status (*gemm)(int, int, int, size_t, size_t, size_t, T alpha, Handle a, size_t, size_t,
                   Handle b, size_t, size_t, T beta, Handle c, size_t, size_t, Handle *queue,
                   Handle *event, Handle scratch);
    Status (*batch)(int, int, int, size_t, size_t, size_t, T alpha, Handle a, size_t, size_t,
                    size_t, Handle b, size_t, size_t, size_t, T beta, Handle c, size_t, size_t,
                    size_t, size_t count, Handle *queue, Handle *event);
};

struct Clblast {
    Clblast();

    std::tuple<ClblastFunctions<float>, ClblastFunctions<double>, ClblastFunctions<Complex<float>>,
               ClblastFunctions<Complex<double>>>
        functions{};
    std::string problem;
};

const Clblast &clblast_library();
// Why it cannot be loaded, or NULL.
const char *why_no_clblast();

} // namespace blasgpu::opencl
