// Hopper's instructions, each wrapped once. Those of warpgroups are in gemm/sm90/warpgroup.cuh.
#pragma once

#include "cuda/kernels/sm80/ptx.cuh"

namespace blasgpu::cuda::sm90 {

// ---- Clusters: blocks that run together and can reach each other's shared memory ----

__device__ inline void cluster_sync() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// The two halves of a barrier that orders no memory accesses, with work allowed between them.
__device__ inline void cluster_arrive() {
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
}
__device__ inline void cluster_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

// ---- Barriers in shared memory, which count both arrivals and bytes ----

class Barrier {
public:
    __device__ void init(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals)
                     : "memory");
    }

    // Between the `init`s and the cluster_sync that follows them.
    __device__ static void publish_inits() {
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
    }

    // The arrival happens once this thread's copies so far have landed. It does not wait for that.
    __device__ void arrive_after_async_copies() {
        asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address())
                     : "memory");
    }

    __device__ void arrive_expecting(uint32_t bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                     "r"(bytes)
                     : "memory");
    }

    // Arrives at this barrier's twin in a block of the cluster.
    __device__ void arrive_in_block(uint32_t rank) {
        asm volatile("{ .reg .b32 twin;"
                     "  mapa.shared::cluster.u32 twin, %0, %1;"
                     "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(address()),
                     "r"(rank)
                     : "memory");
    }

    // Waits for the end of the phase with this parity. A new barrier counts as having ended
    // phase 1.
    __device__ void wait(uint32_t parity) {
        asm volatile("{ .reg .pred done;"
                     "  again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
                     "  @!done bra again; }" ::"r"(address()),
                     "r"(parity)
                     : "memory");
    }

    __device__ bool has_ended(uint32_t parity) {
        uint32_t ended;
        asm volatile("{ .reg .pred done;"
                     "  mbarrier.test_wait.parity.shared::cta.b64 done, [%1], %2;"
                     "  selp.b32 %0, 1, 0, done; }"
                     : "=r"(ended)
                     : "r"(address()), "r"(parity)
                     : "memory");
        return ended;
    }

    __device__ uint32_t address() const { return shared_address(&state_); }

private:
    uint64_t state_;
};

// Writes at the same address in another block of the cluster, whose barrier counts the bytes.
__device__ inline void send_to_block(uint32_t rank, void *to, uint4 words, Barrier &landed) {
    asm volatile("{ .reg .b32 to, landed;"
                 "  mapa.shared::cluster.u32 to, %0, %2;"
                 "  mapa.shared::cluster.u32 landed, %1, %2;"
                 "  st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
                 "  [to], {%3, %4, %5, %6}, [landed]; }" ::"r"(shared_address(to)),
                 "r"(landed.address()), "r"(rank), "r"(words.x), "r"(words.y), "r"(words.z),
                 "r"(words.w)
                 : "memory");
}

// ---- TMA: copies between global and shared memory that no thread takes part in ----

__device__ inline void bulk_copy(void *to, const void *from, uint32_t bytes, Barrier &landed) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                 "l"(from), "r"(bytes), "r"(landed.address())
                 : "memory");
}

// One read that lands, and is counted, at the same addresses in each block named in the mask.
__device__ inline void bulk_multicast(void *to, const void *from, uint32_t bytes, Barrier &landed,
                                      uint16_t block_mask) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1], %2, [%3], %4;" ::"r"(shared_address(to)),
                 "l"(from), "r"(bytes), "r"(landed.address()), "h"(block_mask)
                 : "memory");
}

// Between a thread's ordinary accesses to shared memory and later ones by TMA or wgmma.
__device__ inline void order_before_tma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// The corner of a box in a tensor map: along a run, across runs, and the item of a batch.
struct Corner {
    int in_run, run, item;
};

__device__ inline void box_copy(void *to, const void *map, Corner at, Barrier &landed) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
                 "l"(map), "r"(at.in_run), "r"(at.run), "r"(at.item), "r"(landed.address())
                 : "memory");
}

__device__ inline void box_multicast(void *to, const void *map, Corner at, Barrier &landed,
                                     uint16_t block_mask) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
        "l"(map), "r"(at.in_run), "r"(at.run), "r"(at.item), "r"(landed.address()), "h"(block_mask)
        : "memory");
}

__device__ inline void box_store(const void *map, Corner at, const void *from) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(at.in_run), "r"(at.run), "r"(at.item), "r"(shared_address(from))
                 : "memory");
}

// Waits until all but this thread's latest stores have read their shared memory.
template <int StillReading>
__device__ void box_stores_wait() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(StillReading) : "memory");
}

// ---- Matrices that one warp holds ----

// Stores four 8 x 8 matrices of 16-bit values, of which lane l holds row l / 4 and columns
// 2 (l % 4) and the next. It gives the address for column l % 8 of matrix l / 8.
__device__ inline void store_columns(void *column, const uint32_t (&pairs)[4]) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                     shared_address(column)),
                 "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

} // namespace blasgpu::cuda::sm90
