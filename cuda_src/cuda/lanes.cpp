#include "cuda/lanes.hpp"

#include "cuda/kernels/blas/combine.hpp"
#include "cuda/kernels/blas/copy.hpp"
#include "cuda/kernels/blas/mirror.hpp"
#include "cuda/runtime/pool.hpp"

namespace blasgpu::cuda {

using pipeline::Lane;

int Lanes::index() const { return queue_.device; }

size_t Lanes::free_memory() { return free_bytes(queue_.device); }

char *Lanes::reserve(size_t bytes, size_t limit) {
    queue_.workspace.reserve(bytes, limit);
    // No end_use follows, because the pipeline leaves no work behind.
    return queue_.workspace.begin_use();
}

void Lanes::copy(Lane lane, const Copy &copy) { queue_copy(stream(lane), copy); }

void Lanes::combine(Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y, const Matrix &to,
                    const Epilogue &epilogue) {
    launch_combine(queue_.stream(), alpha, x, beta, y, to, epilogue);
}

void Lanes::mirror(const Matrix &from, const Matrix &to, bool is_hermitian) {
    launch_mirror(queue_.stream(), properties(index()), from, to, is_hermitian);
}

void Lanes::drain() noexcept {
    for (const Lane lane : {pipeline::kUpload, pipeline::kCompute, pipeline::kDownload})
        cudaStreamSynchronize(stream(lane));
}

cudaStream_t Lanes::stream(Lane lane) const {
    if (lane == pipeline::kCompute) return queue_.stream();
    return lane == pipeline::kUpload ? upload_.handle : download_.handle;
}

} // namespace blasgpu::cuda
