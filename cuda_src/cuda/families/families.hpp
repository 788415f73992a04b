// One record for each family of GEMM kernels. Its tilings are rows of the kernel table.
#pragma once

#include "cuda/kernels/gemm/formats/dense_lines.hpp"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/sm80/launchers.hpp"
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

// Its tiles have one step, which is only as long as k.
struct ShallowFamily final : Family {
    bool can_serve(const GemmShape &shape, blasgpu_type, Triangle) const override {
        return shape.k > 0 && shape.k <= 16 && shape.m > 32;
    }
    bool can_cut_tiles() const override { return false; }
    Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type type) const override {
        return {Family::tiles(kernel, shape, type).count, 1, double(shape.k) / kernel.step};
    }
    Fallbacks launch(const KernelCall &call) const override {
        launch_shallow(call);
        return {};
    }
};
inline constexpr ShallowFamily kShallow{};

// The instructions that drive the tensor cores: mma.sync, or Hopper's.
enum Generation { kSm80, kSm90 };

// What the families on tensor cores have in common.
class TensorFamily : public Family {
public:
    // With the strictest setting whose promise it keeps: standard or fast.
    constexpr TensorFamily(Generation generation,
                           blasgpu_accuracy accuracy = BLASGPU_ACCURACY_STANDARD)
        : generation_(generation), accuracy_(accuracy) {}

    bool is_allowed(const DeviceProperties &gpu, const Settings &settings) const override {
        return (generation_ == kSm90 ? gpu.is_hopper() : gpu.has_mma() && suits(gpu)) &&
               settings.kernels != Kernels::kPortable &&
               (settings.accuracy == accuracy_ || settings.accuracy == BLASGPU_ACCURACY_FAST);
    }
    // The kernels count in 32 bits.
    bool can_serve(const GemmShape &shape, blasgpu_type, Triangle) const override {
        return shape.k > 0 && std::max({shape.m, shape.n, shape.k, shape.count}) <= 1 << 29;
    }
    // A tile takes as long as on the reference GPU, unless the tensor cores need longer.
    double slowdown(const Kernel &kernel, const DeviceProperties &gpu,
                    blasgpu_type type) const override {
        if (gpu.is_hopper()) return 1;
        const double multiply_adds = double(kernel.rows * kernel.cols * kernel.step) *
                                     (is_complex(type) ? 4 : 1) / kernel.multiprocessors;
        const double nanoseconds = multiply_adds / Rates::sustained(rate(rates_of(gpu), type));
        return std::max(1.0, nanoseconds / kernel.shared.each_step);
    }

protected:
    // Of its sm80 kernels: whether they can win on this GPU, and their real multiply-adds in a
    // cycle.
    virtual bool suits(const DeviceProperties &gpu) const { return !gpu.is_hopper(); }
    virtual double rate(const Rates &rates, blasgpu_type) const { return rates.tensor_fp64; }

    const Generation generation_;

private:
    const blasgpu_accuracy accuracy_;
};

struct Fp64MmaFamily final : TensorFamily {
    using TensorFamily::TensorFamily;

    bool suits(const DeviceProperties &gpu) const override {
        return !gpu.is_hopper() && rates_of(gpu).has_fast_fp64();
    }
    // With a short k, the writes keep memory busy. A lone block has nothing to do meanwhile.
    Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type type) const override {
        Tiles tiles = Family::tiles(kernel, shape, type);
        if (type == BLASGPU_TYPE_F64 && kernel.resident == 1 && shape.k <= 128)
            tiles.end_length = 1.3;
        return tiles;
    }
    Fallbacks launch(const KernelCall &call) const override {
        generation_ == kSm90 ? sm90::launch_fp64_mma(call) : sm80::launch_fp64_mma(call);
        return {};
    }
};
inline constexpr Fp64MmaFamily kFp64Mma{kSm90}, kFp64Mma80{kSm80};

// Hopper's smallest FP64 tiles share out k among their warps too, and are faster.
struct DeepFamily final : Family {
    bool is_allowed(const DeviceProperties &gpu, const Settings &settings) const override {
        return !kFp64Mma.is_allowed(gpu, settings);
    }
    bool can_serve(const GemmShape &shape, blasgpu_type, Triangle triangle) const override {
        return shape.k >= 256 && std::max(shape.m, shape.n) <= 64 && !triangle;
    }
    Fallbacks launch(const KernelCall &call) const override {
        launch_deep(call);
        return {};
    }
};
inline constexpr DeepFamily kDeep{};

// Three real products for a complex one.
struct Fp64Mma3mFamily final : TensorFamily {
    constexpr Fp64Mma3mFamily() : TensorFamily(kSm90, BLASGPU_ACCURACY_FAST) {}

    Fallbacks launch(const KernelCall &call) const override {
        sm90::launch_fp64_mma_3m(call);
        return {};
    }
};
inline constexpr Fp64Mma3mFamily kFp64Mma3m{};

struct Int8Family final : TensorFamily {
    using TensorFamily::TensorFamily;

    // One block of threads makes the list of tiles. The least tiles of a host product must need no
    // workspace.
    bool can_serve(const GemmShape &shape, blasgpu_type type, Triangle) const override {
        return shape.k <= Int8Plan::kMostDepth && double(shape.m) * double(shape.n) <= 0x1p36 &&
               shape.k > 64 && (generation_ == kSm80 || Int8Plan::may_pay(shape, type));
    }
    bool has_stand_in() const override { return true; }
    Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type type) const override {
        return Family::tiles(kernel, {shape.m, shape.n, shape.k}, type);
    }
    double own_seconds(const GemmShape &shape, blasgpu_type type, Triangle triangle,
                       const DeviceProperties &gpu) const override {
        return double(shape.count) * Int8Plan(shape, type).seconds(triangle, gpu);
    }
    double room_for_partials(const GemmShape &shape, blasgpu_type type,
                             double bytes) const override {
        // They are seldom used, and the rest of level 3 needs room too.
        const double most =
            Int8Plan::most_bytes(shape, type) + (generation_ == kSm80 ? kSpareBytes : 0);
        return std::min(most / 25, std::min(bytes, most) - Int8Plan(shape, type).bytes());
    }
    size_t scratch_bytes(const Gemm &gemm, size_t partial_bytes) const override {
        // In some items, B may be A.
        double most = 0;
        for (int64_t item = 0; item < gemm.d.count; ++item)
            most = std::max(most, Int8Plan(gemm.items(item, 1), partial_bytes).bytes());
        return round_up(int64_t(most), 256);
    }
    size_t most_scratch_bytes(const GemmShape &shape, blasgpu_type type, size_t) const override {
        return round_up(int64_t(Int8Plan::bytes_up_to(shape, type)), 256);
    }
    Fallbacks launch(const KernelCall &call) const override {
        return generation_ == kSm90 ? sm90::launch_int8(call) : sm80::launch_int8(call);
    }
};
inline constexpr Int8Family kInt8{kSm90}, kInt8Mma80{kSm80};

struct DenseFamily : TensorFamily {
    using TensorFamily::TensorFamily;

    // Hopper has no tiles as small of its own.
    bool suits(const DeviceProperties &) const override { return true; }
    double rate(const Rates &rates, blasgpu_type type) const override {
        return rates.tensor_fp16 / (is_half(type) ? 1 : 2);
    }
    double packed_bytes(const GemmShape &shape, blasgpu_type type) const override {
        const double lines = double(real_shape(shape, type).m) + double(shape.n);
        return lines * double(round_up(shape.k, 32 / size_of(type))) * double(shape.count) *
               size_of(type);
    }
    size_t scratch_bytes(const Gemm &gemm, size_t) const override {
        return dense_packed_bytes(gemm);
    }
    size_t most_scratch_bytes(const GemmShape &shape, blasgpu_type type, size_t) const override {
        return most_dense_packed_bytes(shape, type);
    }
    Fallbacks launch(const KernelCall &call) const override {
        generation_ == kSm90 ? sm90::launch_wgmma(call) : sm80::launch_mma(call);
        return {};
    }
};
inline constexpr DenseFamily kWgmmaTf32{kSm90, BLASGPU_ACCURACY_FAST},
    kMmaTf32{kSm80, BLASGPU_ACCURACY_FAST};

struct HalfFamily : DenseFamily {
    using DenseFamily::DenseFamily;

    // Nothing else comes near the tensor cores, even with idle multiprocessors.
    bool is_best_even_uncut() const override { return true; }
    // Hopper's kernel writes columns that are not aligned without TMA, which takes that much
    // longer.
    Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type type) const override {
        Tiles tiles = Family::tiles(kernel, shape, type);
        if (generation_ == kSm90 && shape.m % 8) tiles.end_length = 6;
        return tiles;
    }
    // Only unaligned halves are packed. The layout decides that, but must not sway the result.
    double timed_packed_bytes(const GemmShape &shape, blasgpu_type type, bool) const override {
        return are_sides_multiples_of(16, shape, type) ? 0 : 0.75 * packed_bytes(shape, type);
    }
};
inline constexpr HalfFamily kWgmma{kSm90}, kMma{kSm80};

// Small tiles, which read halves at any alignment.
struct SmallHalfFamily final : HalfFamily {
    constexpr SmallHalfFamily() : HalfFamily(kSm80) {}

    double packed_bytes(const GemmShape &, blasgpu_type) const override { return 0; }
    size_t scratch_bytes(const Gemm &, size_t) const override { return 0; }
    size_t most_scratch_bytes(const GemmShape &, blasgpu_type, size_t) const override { return 0; }
};
inline constexpr SmallHalfFamily kSmallMma{};

struct SplitFp16Family final : TensorFamily {
    using TensorFamily::TensorFamily;

    double rate(const Rates &rates, blasgpu_type) const override { return rates.tensor_fp16 / 3; }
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
    Fallbacks launch(const KernelCall &call) const override {
        return generation_ == kSm90 ? sm90::launch_split(call) : sm80::launch_split(call);
    }
};
inline constexpr SplitFp16Family kSplitFp16{kSm90}, kSplitMma80{kSm80};

} // namespace blasgpu::cuda
