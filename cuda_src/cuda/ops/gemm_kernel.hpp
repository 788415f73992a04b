// Launches the chosen kernel, for a whole product or for each of its tiles.
#pragma once

#include <optional>

#include "base/outcome.hpp"
#include "cuda/plan/plan.hpp"
#include "cuda/runtime/queue.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

class GemmKernel final : public pipeline::GemmKernel {
public:
    // Its launches are noted in `outcome`.
    GemmKernel(Queue &queue, const KernelChoice &choice, Outcome &outcome)
        : queue_(queue), choice_(choice), outcome_(outcome) {}

    // For the product that the choice was made for, on operands that need no copy.
    size_t scratch_bytes_of_whole(const Gemm &whole) const;
    void launch_whole(const Gemm &whole, char *scratch);

    size_t scratch_bytes(const GemmShape &shape) const override {
        return choice_.most_scratch_bytes(shape);
    }
    double seconds(const GemmShape &shape, bool same_a) const override {
        return choice_.for_parts_up_to(shape).seconds(shape, same_a);
    }
    void launch(const Gemm &tile, char *scratch, bool same_a) override;

private:
    void launch_as(const KernelChoice &choice, const Gemm &gemm, char *scratch, bool same_a);
    void launch_once(const KernelChoice &choice, const Gemm &gemm, char *scratch, char *partials,
                     bool same_a);

    Queue &queue_;
    const KernelChoice choice_;
    std::optional<KernelChoice> for_tiles_;
    Outcome &outcome_;
    int64_t counted_work_ = 0; // of which the family has counted what fell back
};

} // namespace blasgpu::cuda
