// Which kernel serves a product, how its tiles are shared out, and how long that takes: pure
// functions of its shape and type, the settings and the GPU.
#pragma once

#include <tuple>

#include "cuda/plan/estimate.hpp"

namespace blasgpu::cuda {

struct KernelChoice {
    static constexpr size_t kListedTileBytes = 16;

    const Kernel *kernel;
    blasgpu_type type;
    const DeviceProperties *gpu;
    Division division;
    Triangle triangle{};

    int tiles_in_progress() const {
        return std::max(1, gpu->multiprocessors / kernel->multiprocessors) * kernel->resident;
    }
    size_t partial_bytes() const {
        return division.partial_tiles() * kernel->partial_tile_bytes(type);
    }
    bool lists_triangle() const { return triangle && triangle.is_listed; }
    bool has_tile_list() const { return lists_triangle() || kernel->family->has_stand_in(); }
    size_t tile_list_bytes() const {
        return has_tile_list() ? division.tiles() * kListedTileBytes : 0;
    }
    KernelChoice uncut() const { return {kernel, type, gpu, {division.tiles()}}; }
    // Of any division.
    Estimate estimate(const GemmShape &shape, bool same_a = false) const {
        return {*kernel, *gpu, shape, type, triangle, same_a};
    }

    // The rest are for a part of the product, as the host pipeline cuts it.
    KernelChoice for_part(const GemmShape &part) const;
    // For parts up to this size: itself, or its stand-in if that is faster.
    KernelChoice for_parts_up_to(const GemmShape &part) const;
    // These two are never more for a smaller part.
    size_t most_scratch_bytes(const GemmShape &part) const;
    size_t most_partial_bytes(const GemmShape &part) const;
    // An estimate. With `same_a`, A is packed already.
    double seconds(const GemmShape &part, bool same_a) const;
};

KernelChoice choose_kernel(const GemmShape &shape, const KernelList &kernels,
                           const Settings &settings, const DeviceProperties &gpu,
                           Triangle triangle = {});
KernelChoice choose_kernel_without_workspace(const GemmShape &shape, const KernelList &kernels,
                                             const Settings &settings, const DeviceProperties &gpu,
                                             Triangle triangle = {});

// No kernel is chosen that needs more workspace, unless the product has a triangle.
double most_workspace_bytes(const GemmShape &shape, blasgpu_type type);

// One of the kernels among which choose_kernel chooses, and its estimate before any tuning.
struct Candidate {
    const Kernel *kernel; // NULL for an index beyond the last
    double seconds;
};

Candidate candidate(int index, const GemmShape &shape, const KernelList &kernels,
                    const Settings &settings, const DeviceProperties &gpu);

// Programs repeat their shapes, and choosing can take as long as a launch.
class RecentChoices {
public:
    const KernelChoice &choose(const GemmShape &shape, const KernelList &kernels,
                               const Settings &settings, const DeviceProperties &gpu,
                               Triangle triangle = {});

private:
    // Enough for the products of a large solve.
    static constexpr int kKept = 24;
    using Question =
        std::tuple<int64_t, int64_t, int64_t, int64_t, blasgpu_type, blasgpu_accuracy, Kernels,
                   const Tuning *, const DeviceProperties *, Triangle::Place, bool, bool>;

    Question questions_[kKept] = {};
    KernelChoice answers_[kKept] = {};
    int oldest_ = 0;
};

} // namespace blasgpu::cuda
