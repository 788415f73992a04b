// A queue as the pipeline's device. The compute lane is the context's own stream.
#pragma once

#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/pinned.hpp"
#include "cuda/runtime/queue.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

class Lanes final : public pipeline::Device {
public:
    explicit Lanes(Queue &queue) : queue_(queue) {}

    int index() const override;
    double link_rate() const override { return properties(index()).link_rate; }
    size_t total_memory() const override { return properties(index()).memory_bytes; }
    size_t free_memory() override;
    char *reserve(size_t bytes, size_t limit) override;
    void pin(void *memory, size_t bytes) override { cuda::pin(index(), memory, bytes); }
    bool is_pinned(AddressRange range) override { return cuda::is_pinned(range); }

    void copy(pipeline::Lane lane, const Copy &copy) override;
    void combine(Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y, const Matrix &to,
                 const Epilogue &epilogue) override;
    void mirror(const Matrix &from, const Matrix &to, bool is_hermitian) override;

    void set(pipeline::Mark mark) override { event(mark).record(stream(mark.lane)); }
    bool has_passed(pipeline::Mark mark) override { return event(mark).has_passed(); }
    void hold_back(pipeline::Lane lane, pipeline::Mark until) override {
        event(until).hold_back(stream(lane));
    }
    void drain() noexcept override;

private:
    // It does not wait for CUDA's default stream, which may be the compute lane.
    struct SideStream {
        const Home home = Home::current();
        const cudaStream_t handle =
            create("creating a stream", cudaStreamCreateWithFlags, cudaStreamNonBlocking);
        ~SideStream() {
            if (!home.is_lost()) cudaStreamDestroy(handle);
        }
    };

    cudaStream_t stream(pipeline::Lane lane) const;
    Event &event(pipeline::Mark mark) { return events_[mark.lane][mark.index]; }

    Queue &queue_;
    SideStream upload_, download_;
    Event events_[pipeline::kLanes][pipeline::kMarksPerLane];
};

} // namespace blasgpu::cuda
