// The pipeline's device, on the host.
#pragma once

#include "cuda/runtime/pinned.hpp"
#include "gpu/gpu.hpp"
#include "gpu/lanes.hpp"
#include "support/elements.hpp"

namespace simulated {

using blasgpu::Epilogue;
using blasgpu::Matrix;
using blasgpu::Scalar;
using blasgpu::pipeline::Lane;
using blasgpu::pipeline::Mark;

// Read when the work runs, as a kernel would.
Value value_of(Scalar scalar);
// Likewise: what the epilogue makes of this element of a result.
Value finished(Value sum, const Epilogue &epilogue, const Elements &result, int64_t row,
               int64_t col);
void copy_now(const blasgpu::Copy &copy);

class Device : public blasgpu::pipeline::Device {
public:
    ~Device() override { release_workspace(); }

    static Device &of(void *stream) { return *static_cast<Device *>(stream); }

    int index() const override { return 0; }
    blasgpu::pipeline::Grain grain() const override;
    double link_rate() const override;
    size_t total_memory() const override { return gpu.properties.memory_bytes; }
    size_t free_memory() override;
    char *reserve(size_t bytes, size_t limit) override;
    void pin(void *memory, size_t bytes) override { blasgpu::cuda::pin(0, memory, bytes); }
    bool is_pinned(blasgpu::AddressRange range) override;

    void copy(Lane lane, const blasgpu::Copy &copy) override;
    void combine(Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y, const Matrix &to,
                 const Epilogue &epilogue) override;
    void mirror(const Matrix &from, const Matrix &to, bool is_hermitian) override;

    void set(Mark mark) override;
    bool has_passed(Mark mark) override;
    void hold_back(Lane lane, Mark until) override;
    void drain() noexcept override { lanes.drain(); }

    size_t workspace_size() const { return workspace_size_; }
    bool is_workspace(const void *address) const {
        return uintptr_t(address) - uintptr_t(workspace_) < workspace_size_;
    }
    void release_workspace();
    // Queued, like earlier work that uses the workspace.
    void spoil_workspace();

    Lanes lanes;

private:
    void *workspace_ = nullptr;
    size_t workspace_size_ = 0;
};

} // namespace simulated
