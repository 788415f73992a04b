#include "cuda/plan/plan.hpp"

#include <algorithm>
#include <limits>

#include "cuda/plan/tuned.hpp"

namespace blasgpu::cuda {
namespace {

// Bounds on the workspace, as shares of the operands' bytes and in bytes beyond that.
constexpr double kMostShare = 2, kMostRealPackedShare = 1.4; // a complex A doubles
constexpr double kMostPartialShare = 0.5;
// Parts of host products have their operands in the workspace too.
constexpr double kMostPartialShareOfPart = 0.125;

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Timed {
    KernelChoice choice;
    double seconds;
};

// The best division for this kernel. It looks at none that cannot take less than `to_beat`.
Timed divide(KernelChoice choice, const GemmShape &shape, bool same_a, double most_partial_bytes,
             double to_beat) {
    const Kernel &kernel = *choice.kernel;
    const Estimate estimate = choice.estimate(shape, same_a);
    const int64_t tiles = estimate.tiles.count, steps = estimate.tiles.steps;
    const int64_t masked = estimate.masked_tiles;
    choice.division = {tiles - masked, masked, 1, steps * kernel.step};
    Timed best{choice, estimate.seconds(choice.division)};
    if (!kernel.family->can_cut_tiles() ||
        estimate.least_seconds_if_cut() >= std::min(best.seconds, to_beat))
        return best;

    const int64_t wave = choice.tiles_in_progress(), last_wave = tiles % wave;
    const int64_t cut = last_wave + round_up(std::max<int64_t>(masked - last_wave, 0), wave);
    // With a triangular factor, the last tiles are the shortest anyway.
    if (cut == 0 || (choice.triangle.is_in_factor() && cut < tiles)) return best;
    const auto room = int64_t(std::min<double>(
        most_partial_bytes / kernel.partial_tile_bytes(choice.type), Division::kMostPartialTiles));
    // The parts should just fill a whole number of waves, or else half of one.
    for (const int half_waves : {1, 2, 4, 6, 8, 12}) {
        const int64_t wanted =
            std::min(std::min(half_waves * estimate.groups / 2, room) / cut, steps / 2);
        if (wanted < 2) continue;
        const int64_t steps_each = ceil_div(steps, wanted);
        choice.division = {tiles - cut, cut, ceil_div(steps, steps_each), steps_each * kernel.step};
        const double seconds = estimate.seconds(choice.division);
        if (seconds < best.seconds) best = {choice, seconds};
    }
    return best;
}

// Then the launch that lists a triangle's tiles would take longer than the other tiles do.
bool is_brief_square(const GemmShape &shape, blasgpu_type type) {
    return shape.m <= 512 &&
           double(shape.m * shape.m) * double(shape.k) <= (is_complex(type) ? 1 << 25 : 1 << 27);
}

// Calls `visit` with each kernel that may serve, and with a function that divides it.
template <class Visit>
void for_each_candidate(const GemmShape &shape, const KernelList &kernels, const Settings &settings,
                        const DeviceProperties &real_gpu, bool has_workspace, Triangle triangle,
                        Visit visit) {
    const DeviceProperties &gpu = as_planned(real_gpu, settings);
    const blasgpu_type type = kernels.type;
    const double bytes = operand_bytes(shape, type);
    const auto allowed = [&](double share) {
        return has_workspace ? share * bytes + kSpareBytes : 0;
    };
    for (const Kernel &kernel : kernels) {
        const Family &family = *kernel.family;
        if (!family.is_allowed(gpu, settings) || !family.can_serve(shape, type, triangle)) continue;
        if (!is_complex(type) && family.packed_bytes(shape, type) > allowed(kMostRealPackedShare))
            continue;
        const double room = family.room_for_partials(shape, type, allowed(kMostShare));
        if (room < 0) continue;
        const double most_partial_bytes = std::min(allowed(kMostPartialShare), room);
        triangle.is_listed = triangle.place != Triangle::kInResult || family.has_stand_in() ||
                             !is_brief_square(shape, type);
        visit(kernel, [&](double to_beat) {
            return divide({&kernel, type, &gpu, {}, triangle}, shape, false, most_partial_bytes,
                          to_beat);
        });
    }
}

KernelChoice choose(const GemmShape &shape, const KernelList &kernels, const Settings &settings,
                    const DeviceProperties &gpu, bool has_workspace, Triangle triangle = {}) {
    // Only whole products are tuned.
    const Weights *weights = triangle ? nullptr : tuned(settings, gpu).weights(kernels.type, shape);
    Timed best{{}, kNever};
    for_each_candidate(shape, kernels, settings, gpu, has_workspace, triangle,
                       [&](const Kernel &kernel, auto divided) {
                           const double weight = weights ? weights->of(kernel.name) : 1;
                           const Timed timed = divided(best.seconds / weight);
                           if (weight * timed.seconds < best.seconds)
                               best = {timed.choice, weight * timed.seconds};
                       });
    return best.choice;
}

} // namespace

KernelChoice KernelChoice::for_part(const GemmShape &part) const {
    return divide(*this, part, false, double(most_partial_bytes(part)), kNever).choice;
}

KernelChoice KernelChoice::for_parts_up_to(const GemmShape &part) const {
    if (!kernel->family->has_stand_in()) return *this;
    const KernelChoice stand_in{kernel + 1, type, gpu, {}};
    const bool pays = kernel->family->can_serve(part, type, {}) &&
                      seconds(part, false) < stand_in.seconds(part, false);
    return pays ? *this : stand_in;
}

size_t KernelChoice::most_scratch_bytes(const GemmShape &part) const {
    const Family &family = *kernel->family;
    const size_t partials = most_partial_bytes(part);
    if (family.has_stand_in() && !family.can_serve(part, type, {})) return partials;
    const KernelChoice uncut{kernel, type, gpu, {family.tiles(*kernel, part, type).count}};
    return partials + family.most_scratch_bytes(part, type, partials) +
           round_up(uncut.tile_list_bytes(), 256);
}

size_t KernelChoice::most_partial_bytes(const GemmShape &part) const {
    if (!kernel->family->can_cut_tiles()) return 0;
    const double input_bytes =
        (double(part.m) + double(part.n)) * double(part.k) * double(part.count) * size_of(type);
    const double two_waves = 2.0 * tiles_in_progress();
    const size_t each = kernel->partial_tile_bytes(type);
    return each * size_t(std::min(kMostPartialShareOfPart * input_bytes / each, two_waves));
}

double KernelChoice::seconds(const GemmShape &part, bool same_a) const {
    return divide(*this, part, same_a, double(most_partial_bytes(part)), kNever).seconds;
}

KernelChoice choose_kernel(const GemmShape &shape, const KernelList &kernels,
                           const Settings &settings, const DeviceProperties &gpu,
                           Triangle triangle) {
    return choose(shape, kernels, settings, gpu, true, triangle);
}

KernelChoice choose_kernel_without_workspace(const GemmShape &shape, const KernelList &kernels,
                                             const Settings &settings, const DeviceProperties &gpu,
                                             Triangle triangle) {
    return choose(shape, kernels, settings, gpu, false, triangle);
}

double most_workspace_bytes(const GemmShape &shape, blasgpu_type type) {
    return kMostShare * operand_bytes(shape, type) + kSpareBytes;
}

Candidate candidate(int index, const GemmShape &shape, const KernelList &kernels,
                    const Settings &settings, const DeviceProperties &gpu) {
    Candidate found{};
    for_each_candidate(shape, kernels, settings, gpu, true, {},
                       [&](const Kernel &kernel, auto divided) {
                           if (index-- == 0) found = {&kernel, divided(kNever).seconds};
                       });
    return found;
}

const KernelChoice &RecentChoices::choose(const GemmShape &shape, const KernelList &kernels,
                                          const Settings &settings, const DeviceProperties &gpu,
                                          Triangle triangle) {
    const Question question{shape.m,          shape.n,           shape.k,
                            shape.count,      kernels.type,      settings.accuracy,
                            settings.kernels, settings.tuning,   &gpu,
                            triangle.place,   triangle.is_lower, triangle.has_real_diagonal};
    for (int i = 0; i < kKept; ++i)
        if (questions_[i] == question) return answers_[i];
    const int place = oldest_;
    answers_[place] = choose_kernel(shape, kernels, settings, gpu, triangle);
    questions_[place] = question;
    oldest_ = (oldest_ + 1) % kKept;
    return answers_[place];
}

} // namespace blasgpu::cuda
