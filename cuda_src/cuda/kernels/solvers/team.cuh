// The blocks that share a strip, on any GPU. For each column, every block writes a letter, and then
// reads those of all.
#pragma once

#include <cooperative_groups.h>

#include "cuda/kernels/solvers/slab.cuh"

namespace blasgpu::cuda {

template <class T>
struct Letter {
    union {
        uint4 note;
        Pack<T> packs[1 + kMostWidth<T> / Pack<T>::kLength];
    };

    __device__ T &operator[](int col) { return reinterpret_cast<T *>(packs + 1)[col]; }
    __device__ const T &operator[](int col) const {
        return reinterpret_cast<const T *>(packs + 1)[col];
    }
    __device__ const Pack<T> &pack(int index) const { return packs[1 + index]; }
};

// Block 0 adds a second letter, with the row of the diagonal. It comes after all the others.
template <class T>
struct Outbox {
    Letter<T> own, diagonal;
};

extern __shared__ uint4 slab_memory[];

// One block for each item of a batch, or else a grid that runs all at once and meets in global
// memory.
template <class T>
class GridTeam {
public:
    static constexpr bool kMayExceedWarp = true; // in its number of blocks

    struct Setup {
        int size;
        Letter<T> *letters;
        char *slabs; // or NULL, for shared memory
        int64_t slab_bytes;
    };

    template <auto Kernel, class... Arguments>
    static void launch(Pass &pass, const StripPlan &plan, int64_t items, int threads,
                       const Arguments &...arguments) {
        const bool is_grid = plan.blocks > 1;
        const int64_t letter_bytes = is_grid ? 2 * (plan.blocks + 1) * sizeof(Letter<T>) : 0;
        const int64_t blocks = items * plan.blocks;
        char *memory =
            pass.borrow(letter_bytes + (plan.is_in_shared_memory ? 0 : blocks * plan.slab_bytes));
        if (pass.is_rehearsal) return;
        const Setup setup{plan.blocks, reinterpret_cast<Letter<T> *>(memory),
                          plan.is_in_shared_memory ? nullptr : memory + letter_bytes,
                          plan.slab_bytes};
        const int shared_bytes = plan.is_in_shared_memory ? int(plan.slab_bytes) : 0;
        Launch{pass.queue.stream(),
               blocks,
               threads,
               shared_bytes,
               1,
               pass.gpu.is_hopper() && !is_grid,
               is_grid}(kPortable<Kernel, StripPlan::kMostSlabBytes>, setup, arguments...);
    }

    __device__ explicit GridTeam(const Setup &setup)
        : size(setup.size), rank(size > 1 ? blockIdx.x : 0), item(size > 1 ? 0 : blockIdx.x),
          setup_(setup) {}

    __device__ void *slab() const {
        if (!setup_.slabs) return slab_memory;
        return setup_.slabs + blockIdx.x * setup_.slab_bytes;
    }

    // Every thread calls it, and the outbox may be written until then. The letters last until the
    // block's next barrier.
    __device__ const Letter<T> *exchange(int step, const Outbox<T> &outbox, int packs) const {
        __syncthreads();
        if (size == 1) return &outbox.own;
        Letter<T> *letters = setup_.letters + step % 2 * (size + 1);
        if (const int lane = threadIdx.x; lane <= packs) {
            letters[rank].packs[lane] = outbox.own.packs[lane];
            if (rank == 0) letters[size].packs[lane] = outbox.diagonal.packs[lane];
        }
        cooperative_groups::this_grid().sync();
        return letters;
    }

    __device__ void part() const {}

    const int size, rank;
    const int64_t item;

private:
    const Setup &setup_;
};

} // namespace blasgpu::cuda
