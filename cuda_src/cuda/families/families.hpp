// One record for each family of GEMM kernels. Its tilings are rows of the kernel table.
#pragma once

#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/plan/estimate.hpp"
#include "cuda/plan/int8_plan.hpp"
#include "cuda/plan/split_plan.hpp"
#include "cuda/plan/tiny_plan.hpp"

namespace blasgpu::cuda {

struct FmaFamily final : Family {
    Fallbacks launch(const KernelCall &call) const override {
        launch_fma(call);
        return {};
    }
};
inline constexpr FmaFamily kFma{};

// Its tile is a group of whole items.
struct TinyFamily final : Family {
    bool can_serve(const GemmShape &shape, blasgpu_type type, Triangle triangle) const override {
        return shape.k > 0 && !triangle && TinyGroup(shape, type).items > 0;
    }
    bool can_cut_tiles() const override { return false; }
    Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type type) const override {
        const TinyGroup group(shape, type);
        return {ceil_div(shape.count, group.items), ceil_div(shape.k, group.depth),
                double(group.depth) / kernel.step};
    }
    Fallbacks launch(const KernelCall &call) const override {
        launch_tiny(call);
        return {};
    }
};
inline constexpr TinyFamily kTiny{};

// What the families on Hopper's tensor cores have in common.
class HopperFamily : public Family {
public:
    // The strictest setting whose promise it keeps: standard or fast.
    explicit constexpr HopperFamily(blasgpu_accuracy accuracy) : accuracy_(accuracy) {}

    bool is_allowed(const DeviceProperties &gpu, const Settings &settings) const override {
        return gpu.is_hopper() && !settings.portable_kernels &&
               (settings.accuracy == accuracy_ || settings.accuracy == BLASGPU_ACCURACY_FAST);
    }
    // The kernels count in 32 bits.
    bool can_serve(const GemmShape &shape, blasgpu_type, Triangle) const override {
        return shape.k > 0 && std::max({shape.m, shape.n, shape.k, shape.count}) <= 1 << 29;
    }

private:
    blasgpu_accuracy accuracy_;
};

struct Fp64MmaFamily final : HopperFamily {
    constexpr Fp64MmaFamily() : HopperFamily(BLASGPU_ACCURACY_STANDARD) {}

    Fallbacks launch(const KernelCall &call) const override {
        sm90::launch_fp64_mma(call);
        return {};
    }
};
inline constexpr Fp64MmaFamily kFp64Mma{};

struct Int8Family final : HopperFamily {
    constexpr Int8Family() : HopperFamily(BLASGPU_ACCURACY_STANDARD) {}

    // A list of tiles has no items, and one block of threads makes it.
    bool can_serve(const GemmShape &shape, blasgpu_type type, Triangle) const override {
        return shape.count == 1 && shape.k <= Int8Plan::kMostDepth &&
               double(shape.m) * double(shape.n) <= 0x1p36 && Int8Plan::may_pay(shape, type);
    }
    bool has_stand_in() const override { return true; }
    double own_seconds(const GemmShape &shape, blasgpu_type type, Triangle triangle,
                       const DeviceProperties &gpu) const override {
        return Int8Plan(shape, type).seconds(triangle) * Int8Plan::kMultiprocessors /
               gpu.multiprocessors;
    }
    double room_for_partials(const GemmShape &shape, blasgpu_type type,
                             double bytes) const override {
        // They are seldom used, and the rest of level 3 needs room too.
        const double most = Int8Plan::most_bytes(shape, type);
        return std::min(most / 25, std::min(bytes, most) - Int8Plan(shape, type).bytes());
    }
    size_t scratch_bytes(const Gemm &gemm, size_t partial_bytes) const override {
        return round_up(int64_t(Int8Plan(gemm, partial_bytes).bytes()), 256);
    }
    size_t most_scratch_bytes(const GemmShape &shape, blasgpu_type type, size_t) const override {
        return round_up(int64_t(Int8Plan::bytes_up_to(shape, type)), 256);
    }
    Fallbacks launch(const KernelCall &call) const override { return sm90::launch_int8(call); }
};
inline constexpr Int8Family kInt8{};

// Three real products for a complex one.
struct Fp64Mma3mFamily final : HopperFamily {
    constexpr Fp64Mma3mFamily() : HopperFamily(BLASGPU_ACCURACY_FAST) {}

    Fallbacks launch(const KernelCall &call) const override {
        sm90::launch_fp64_mma_3m(call);
        return {};
    }
};
inline constexpr Fp64Mma3mFamily kFp64Mma3m{};

struct WgmmaFamily : HopperFamily {
    using HopperFamily::HopperFamily;

    double packed_bytes(const GemmShape &shape, blasgpu_type type) const override {
        const double lines = double(real_shape(shape, type).m) + double(shape.n);
        return lines * double(round_up(shape.k, 32 / size_of(type))) * double(shape.count) *
               size_of(type);
    }
    size_t scratch_bytes(const Gemm &gemm, size_t) const override {
        return sm90::wgmma_packed_bytes(gemm);
    }
    size_t most_scratch_bytes(const GemmShape &shape, blasgpu_type type, size_t) const override {
        return sm90::most_wgmma_packed_bytes(shape, type);
    }
    Fallbacks launch(const KernelCall &call) const override {
        sm90::launch_wgmma(call);
        return {};
    }
};
inline constexpr WgmmaFamily kWgmmaTf32{BLASGPU_ACCURACY_FAST};

struct HalfWgmmaFamily final : WgmmaFamily {
    constexpr HalfWgmmaFamily() : WgmmaFamily(BLASGPU_ACCURACY_STANDARD) {}

    // Nothing else comes near the tensor cores, even with idle multiprocessors.
    bool is_best_even_uncut() const override { return true; }
    // Only unaligned halves are packed. The layout decides that, but must not sway the result.
    double timed_packed_bytes(const GemmShape &shape, blasgpu_type type, bool) const override {
        return are_sides_multiples_of(16, shape, type) ? 0 : 0.75 * packed_bytes(shape, type);
    }
};
inline constexpr HalfWgmmaFamily kWgmma{};

struct SplitFp16Family final : HopperFamily {
    constexpr SplitFp16Family() : HopperFamily(BLASGPU_ACCURACY_STANDARD) {}

    double timed_packed_bytes(const GemmShape &shape, blasgpu_type type,
                              bool same_a) const override {
        return SplitPlan(shape, type).packed_bytes(same_a);
    }
    double packed_bytes(const GemmShape &shape, blasgpu_type type) const override {
        return SplitPlan(shape, type).packed_bytes();
    }
    // Each part has notes of its own.
    double room_for_partials(const GemmShape &shape, blasgpu_type type,
                             double bytes) const override {
        return (bytes - SplitPlan(shape, type).bytes(0)) /
               (1 + double(SplitPlan::kTileNoteBytes) / SplitPlan::kTileBytes);
    }
    size_t most_scratch_bytes(const GemmShape &shape, blasgpu_type type,
                              size_t partial_bytes) const override {
        return round_up(int64_t(SplitPlan(shape, type).bytes(partial_bytes)), 256);
    }
    Fallbacks launch(const KernelCall &call) const override { return sm90::launch_split(call); }
};
inline constexpr SplitFp16Family kSplitFp16{};

} // namespace blasgpu::cuda
