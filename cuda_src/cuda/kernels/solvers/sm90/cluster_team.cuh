// A team that is one cluster. Its letters go straight to the others' shared memory, which takes a
// fifth of the time of a meeting in global memory.
#pragma once

#include "cuda/kernels/sm90/ptx.cuh"
#include "cuda/kernels/solvers/team.cuh"

namespace blasgpu::cuda::sm90 {

// It does what GridTeam does.
template <class T>
class ClusterTeam {
public:
    static constexpr bool kMayExceedWarp = false;

    struct Setup {};

    template <auto Kernel, class... Arguments>
    static void launch(Pass &pass, const StripPlan &plan, int64_t, int threads,
                       const Arguments &...arguments) {
        if (pass.is_rehearsal) return;
        Launch{pass.queue.stream(), plan.blocks, threads, int(plan.slab_bytes), plan.blocks, true}(
            kOnHopper<Kernel, StripPlan::kMostSlabBytes>, Setup{}, arguments...);
    }

    __device__ explicit ClusterTeam(const Setup &) : size(gridDim.x), rank(blockIdx.x) {
        if (threadIdx.x == 0) {
            for (Barrier &landed : inbox().landed) landed.init(1);
            Barrier::publish_inits();
        }
        cluster_sync();
    }

    __device__ void *slab() const { return slab_memory; }

    // Two inboxes take turns. No block can be two steps ahead, since it needs this one's letter.
    __device__ const Letter<T> *exchange(int step, const Outbox<T> &outbox, int packs) const {
        Letter<T> *letters = inbox().letters[step % 2];
        Barrier &landed = inbox().landed[step % 2];
        __syncthreads();
        const int lane = threadIdx.x % 32;
        const auto post = [&](const Letter<T> &letter, int slot) {
            const uint4 words = reinterpret_cast<const uint4 &>(letter.packs[lane]);
            for (int to = threadIdx.x / 32; to < size; to += blockDim.x / 32)
                send_to_block(to, &letters[slot].packs[lane], words, landed);
        };
        if (lane <= packs) {
            post(outbox.own, rank);
            if (rank == 0) post(outbox.diagonal, size);
        }
        if (threadIdx.x == 0) landed.arrive_expecting((size + 1) * (packs + 1) * sizeof(Pack<T>));
        landed.wait(step / 2 % 2);
        return letters;
    }

    // A block must stay until its letters have arrived.
    __device__ void part() const { cluster_arrive(), cluster_wait(); }

    const int size, rank;
    static constexpr int64_t item = 0;

private:
    struct Inbox {
        Letter<T> letters[2][StripPlan::kMostClusterBlocks + 1];
        Barrier landed[2];
    };

    __device__ static Inbox &inbox() {
        __shared__ Inbox own;
        return own;
    }
};

} // namespace blasgpu::cuda::sm90
