#include "cuda/plan/strip_plan.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace blasgpu::cuda {
namespace {

constexpr int kOtherSharedBytes = 16 << 10;
// With fewer rows each, more blocks would cost more in letters than they save in arithmetic.
constexpr int kRowsInCluster = 64, kRowsInGrid = 512;
// A narrower strip pays more for its launches than it saves by being near.
constexpr int kLeastGoodWidth = 8;

// A cluster lies within one of at most 8 groups of multiprocessors.
int most_cluster_blocks(const DeviceProperties &gpu) { return gpu.multiprocessors > 112 ? 16 : 8; }

} // namespace

StripPlan::StripPlan(const Matrix &a, int spare_columns, const Settings &settings,
                     const DeviceProperties &gpu) {
    const int64_t element = size_of(a.type), pack = kPackBytes / element;
    const int64_t room = std::min(gpu.shared_bytes - kOtherSharedBytes, kMostSlabBytes);
    const int wanted = int(std::min<int64_t>({a.rows, a.cols, most_width(element)}));
    const int least = std::min(wanted, kLeastGoodWidth);
    const auto bytes_of = [&](int columns) {
        return round_up((round_up(columns, pack) + spare_columns) * (rows_each + 1) * element,
                        kPackBytes);
    };
    const auto fits_among = [&](int64_t team) {
        blocks = int(team), rows_each = int(round_up(ceil_div(a.rows, team), 32));
        width = wanted;
        while (width > least && bytes_of(width) > room) width = (width - 1) / 4 * 4;
        return bytes_of(width) <= room;
    };

    const bool is_shared_out = a.count == 1 && a.rows > kRowsInCluster;
    is_cluster = is_shared_out && gpu.is_hopper() && settings.kernels != Kernels::kPortable &&
                 fits_among(std::min(int64_t(1) << ceil_log2(ceil_div(a.rows, kRowsInCluster)),
                                     int64_t(most_cluster_blocks(gpu))));
    const int64_t in_grid = std::min<int64_t>(ceil_div(a.rows, kRowsInGrid), gpu.multiprocessors);
    is_in_shared_memory = is_cluster || fits_among(is_shared_out ? in_grid : 1);
    slab_bytes = bytes_of(width);
}

} // namespace blasgpu::cuda
