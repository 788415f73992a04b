// Entry points that say how the library is tuned, and what there is to tune.
#include "api/boundary.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/plan.hpp"
#include "cuda/runtime/devices.hpp"
#include "dispatch/tuning_file.hpp"

using namespace blasgpu;

namespace {

// No GPU holds more, and no count of tiles can overflow below it.
constexpr double kMostElements = 0x1p48;

void check_shape(const GemmShape &shape) {
    const auto [m, n, k, count] = shape;
    for (const auto &[name, size] : {std::pair{"m", m}, {"n", n}, {"k", k}, {"count", count}})
        if (size < 1) reject(name, " is ", size, ", but must be at least 1");
    if (std::max({double(m) * n, double(m) * k, double(n) * k}) * count > kMostElements)
        reject("m, n, k and count are ", m, ", ", n, ", ", k, " and ", count,
               ", but must leave each operand with at most 2^48 elements");
}

} // namespace

blasgpu_status blasgpu_get_tuning_info(blasgpu_context *ctx, blasgpu_tuning_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const Tuning &tuning = *resolve(ctx).settings.tuning;
        *info = {info->size, tuning.path.c_str(), tuning.problem.c_str(), tuning.is_in_use};
    });
}

const char *blasgpu_take_tuning_warning() { return take_tuning_warning(); }

blasgpu_status blasgpu_get_kernel_info(blasgpu_context *ctx, blasgpu_type compute_type, int64_t m,
                                       int64_t n, int64_t k, int64_t count, int index,
                                       blasgpu_kernel_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        if (!serves_as_output(compute_type))
            reject("compute_type is ", int(compute_type), ", but must be a floating-point type");
        if (index < 0) reject("index is ", index, ", but must be at least 0");
        const GemmShape shape{m, n, k, count};
        check_shape(shape);
        const Settings &settings = resolve(ctx).settings;
        const cuda::DeviceProperties &gpu = cuda::properties(cuda::select_device(settings.device));
        const auto [kernel, seconds] =
            cuda::candidate(index, shape, cuda::kernels_for(compute_type), settings, gpu);
        *info = {info->size, kernel ? kernel->name : nullptr, kShapeKinds[shape_kind_index(shape)],
                 seconds};
    });
}
