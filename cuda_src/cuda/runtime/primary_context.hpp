// All our work runs in each GPU's primary CUDA context, which the runtime, CuPy, PyTorch and MATLAB
// share, whatever the caller has made current. Needs no CUDA header.
#pragma once

struct CUctx_st;
struct CUstream_st;

namespace blasgpu::cuda {

using Stream = CUstream_st *; // which is cudaStream_t

// Makes a GPU's primary context current for a scope, and gives the caller's back afterwards.
class DeviceScope {
public:
    explicit DeviceScope(int device);
    ~DeviceScope();
    DeviceScope(const DeviceScope &) = delete;
    DeviceScope &operator=(const DeviceScope &) = delete;

private:
    CUctx_st *previous_ = nullptr;
    bool switched_ = false;
    bool previous_is_foreign_ = false;
};

// The context in which something was made. After a fork or another library's cudaDeviceReset, that
// thing must be neither used nor destroyed: its handle or address may belong to someone else.
class Home {
public:
    // Only within a DeviceScope.
    static Home current();
    static Home of(int device);
    bool is_lost() const;

private:
    CUctx_st *context_ = nullptr; // NULL for what only a fork takes away, such as pool memory
    unsigned long long id_ = 0;
};

// Differs for each GPU, and after each reset. Only within a DeviceScope.
unsigned long long current_context_id();

// Whether a cudaStream_t belongs to a context that is no GPU's primary one.
bool is_foreign_stream(void *stream);

} // namespace blasgpu::cuda
