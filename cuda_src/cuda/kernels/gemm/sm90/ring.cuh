// A ring of stages in shared memory, which producers fill and consumer warps drain.
#pragma once

#include "cuda/kernels/sm90/ptx.cuh"

namespace blasgpu::cuda::sm90 {

// An object of this class is one thread's way around it.
template <class Stage, int Stages, int ClusterBlocks = 1>
class Ring {
public:
    struct Memory {
        Stage stages[Stages];
        Barrier filled[Stages];
        Barrier drained[Stages]; // by all of the cluster, since a refill may reach them all

        // By one thread, before a barrier of the cluster. It takes a block's arrivals at a stage.
        __device__ void init(int fillers, int drainers) {
            for (Barrier &barrier : filled) barrier.init(fillers);
            for (Barrier &barrier : drained) barrier.init(drainers * ClusterBlocks);
            Barrier::publish_inits();
        }
    };

    __device__ explicit Ring(Memory &memory) : memory_(memory) {}

    __device__ Stage &stage() const { return memory_.stages[stage_]; }
    __device__ Barrier &filled() const { return memory_.filled[stage_]; }

    __device__ bool next_is_filled() const {
        Ring next = *this;
        next.advance();
        return next.filled().has_ended(next.lap_);
    }
    __device__ void await_filled() const { filled().wait(lap_); }
    __device__ void await_drained() const { memory_.drained[stage_].wait(lap_ ^ 1); }

    // By each filler, after the last stage, for consumers that read one ahead.
    __device__ void hand_over_unfilled() const {
        await_drained();
        filled().arrive();
    }

    // By a whole warp, for which wgmma has read the stage. The warp arrives once.
    __device__ void hand_back_previous_stage() const {
        Barrier &drained = memory_.drained[(stage_ == 0 ? Stages : stage_) - 1];
        const int lane = threadIdx.x % 32;
        if (lane >= ClusterBlocks) return;
        if constexpr (ClusterBlocks > 1)
            drained.arrive_in_block(lane);
        else
            drained.arrive();
    }

    // By each thread that has read the stage itself, and each arrives. Stages go back in groups,
    // which share one fence.
    template <bool TmaMayRefill, int Group>
    __device__ void leave_stage() {
        static_assert(ClusterBlocks == 1 && Stages % Group == 0);
        if (stage_ % Group == Group - 1) {
            if constexpr (TmaMayRefill) order_before_tma();
#pragma unroll
            for (int back = Group - 1; back >= 0; --back) memory_.drained[stage_ - back].arrive();
        }
        advance();
    }

    __device__ void advance() {
        if (++stage_ < Stages) return;
        stage_ = 0;
        lap_ ^= 1;
    }

private:
    Memory &memory_;
    int stage_ = 0;
    uint32_t lap_ = 0; // its parity
};

} // namespace blasgpu::cuda::sm90
