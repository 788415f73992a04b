// The choice of kernel, which is a pure function and needs no GPU.
#include <cmath>
#include <set>

#include "../../c/support/kernel_cases.h"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "cuda/families/families.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/rival.hpp"
#include "dispatch/options.hpp"
#include "support/check.hpp"
#include "support/random.hpp"

using namespace blasgpu;
using namespace blasgpu::cuda;

namespace {

constexpr blasgpu_type kS = BLASGPU_TYPE_F32, kD = BLASGPU_TYPE_F64, kC = BLASGPU_TYPE_COMPLEX_F32,
                       kZ = BLASGPU_TYPE_COMPLEX_F64, kH = BLASGPU_TYPE_F16, kB = BLASGPU_TYPE_BF16;
constexpr blasgpu_type kTypes[] = {kS, kD, kC, kZ, kH, kB};
const DeviceProperties kTuring{"T4", size_t(16) << 30, 7, 5, 40, 12e9};
const DeviceProperties kA100{"NVIDIA A100-SXM4-80GB", size_t(80) << 30, 8, 0, 108, 27e9, 163 << 10};
const DeviceProperties kRtx4090{
    "NVIDIA GeForce RTX 4090", size_t(24) << 30, 8, 9, 128, 27e9, 99 << 10};
const DeviceProperties kSmallHopper{"a slice of an H100", size_t(10) << 30, 9, 0, 16, 55e9};

Settings with_accuracy(blasgpu_accuracy accuracy) {
    Settings settings;
    settings.accuracy = accuracy;
    return settings;
}

KernelChoice on_h100(const GemmShape &shape, blasgpu_type type,
                     blasgpu_accuracy accuracy = BLASGPU_ACCURACY_STANDARD) {
    trying =
        concat(shape.m, " x ", shape.n, " x ", shape.k, " x ", shape.count, ", type ", int(type));
    return choose_kernel(shape, kernels_for(type), with_accuracy(accuracy), reference_gpu());
}

bool is_plain(const KernelChoice &choice) {
    const Family *family = choice.kernel->family;
    return family == &kFma || family == &kTiny || family == &kShallow || family == &kDeep;
}

// Each side is log-uniform, and a quarter of the shapes are batches.
template <class Body>
void for_random_shapes(int count, int least_side, Body body) {
    Random random(1);
    const auto draw = [&](double least, double most) {
        return int64_t(least * std::pow(most / least, random.between(0, 1000) / 1000.0));
    };
    for (int i = 0; i < count; ++i) {
        const bool is_batch = i % 4 == 0;
        const auto side = [&] { return draw(least_side, least_side + (is_batch ? 300 : 20000)); };
        body(GemmShape{side(), side(), side(), is_batch ? draw(2, 100000) : 1}, kTypes[i / 4 % 6]);
    }
}

void check_parts(const KernelChoice &choice, const GemmShape &shape) {
    const auto [whole, cut, parts, part_depth] = choice.division;
    CHECK(parts > 1 && part_depth % choice.kernel->step == 0);
    CHECK((parts - 1) * part_depth < shape.k && shape.k <= parts * part_depth);
    CHECK(cut * parts <= Division::kMostPartialTiles);
}

void check_covers_once(const KernelChoice &choice, const GemmShape &shape) {
    const Kernel &kernel = *choice.kernel;
    const int64_t whole = choice.division.whole_tiles, cut = choice.division.cut_tiles;
    if (kernel.family == &kTiny) return CHECK(cut == 0);
    CHECK(whole + cut == ceil_div(shape.m, kernel.rows) * ceil_div(shape.n, kernel.cols) *
                             (kernel.family->has_stand_in() ? 1 : shape.count));
    if (cut > 0) check_parts(choice, shape);
}

// Judges each tile by its corners. Returns how many are needed, and how many of those need a mask.
std::pair<int64_t, int64_t> count_tiles_of_triangle(const KernelChoice &choice, int64_t order) {
    const int rows = choice.kernel->rows, cols = choice.kernel->cols;
    const Triangle &triangle = choice.triangle;
    const TriangleOfTiles tiles{order, rows, cols, triangle.is_lower};
    int64_t needed = 0, masked = 0;
    for (int64_t top = 0; top < order; top += rows) {
        for (int64_t left = 0; left < order; left += cols) {
            const int64_t bottom = std::min(top + rows, order) - 1;
            const int64_t right = std::min(left + cols, order) - 1;
            const bool is_needed = triangle.holds(bottom, left) || triangle.holds(top, right);
            const bool meets_diagonal = top <= right && left <= bottom;
            const auto [line, place] = triangle.is_lower ? std::pair(top / rows, left / cols)
                                                         : std::pair(left / cols, top / rows);
            CHECK(is_needed == (place < tiles.needed(line)));
            CHECK((is_needed && !meets_diagonal) == (place < tiles.inside(line)));
            needed += is_needed, masked += meets_diagonal;
        }
    }
    return {needed, masked};
}

} // namespace

CASE(large_products_take_the_tensor_cores_of_their_type) {
    for_random_shapes(2000, 1024, [](GemmShape shape, blasgpu_type type) {
        shape.count = std::min<int64_t>(shape.count, 9);
        const Family *family = on_h100(shape, type).kernel->family;
        CHECK(is_half(type)     ? dynamic_cast<const HalfFamily *>(family) != nullptr
              : is_double(type) ? family == &kFp64Mma || family == &kInt8
                                : family == &kSplitFp16);
    });
    const GemmShape large{4096, 4096, 4096};
    CHECK(on_h100(large, kS, BLASGPU_ACCURACY_FAST).kernel->family == &kWgmmaTf32);
    CHECK(on_h100(large, kC, BLASGPU_ACCURACY_FAST).kernel->family == &kWgmmaTf32);
    CHECK(on_h100({1024, 1024, 1024}, kZ, BLASGPU_ACCURACY_FAST).kernel->family == &kFp64Mma3m);
    for (const blasgpu_type type : {kD, kZ}) {
        CHECK(on_h100(large, type).kernel->family == &kInt8);
        CHECK(on_h100({8192, 8192, 256}, type).kernel->family == &kFp64Mma);
        CHECK(on_h100({4096, 4096, 1 << 17}, type).kernel->family == &kFp64Mma);
    }
}

CASE(a_guest_takes_only_what_beats_the_gpus_own_arithmetic) {
    const auto takes = [](const GemmShape &shape, blasgpu_type type,
                          const DeviceProperties &gpu = reference_gpu(),
                          blasgpu_accuracy accuracy = BLASGPU_ACCURACY_STANDARD) {
        return beats(Rival::kGemm, shape, kernels_for(type), with_accuracy(accuracy), gpu, false);
    };
    const GemmShape large{8192, 8192, 8192};
    for (const blasgpu_type type : {kS, kD, kC, kZ}) {
        CHECK(takes(large, type));
        CHECK(!takes(large, type, reference_gpu(), BLASGPU_ACCURACY_STRICT));
        CHECK(!takes({256, 256, 256}, type) && !takes({1 << 20, 16, 16}, type));
        CHECK(!takes({8, 8, 8, 1 << 20}, type) && !takes({8192, 8192, 0}, type));
    }
    CHECK(takes({1024, 1024, 1024}, kS) && !takes({1024, 1024, 1024}, kD));
    CHECK(takes({1024, 1024, 1024}, kD, kRtx4090));
    // Its triangular routines are far from the peak rate, but only on Hopper has that been
    // measured.
    const GemmShape triangle{2048, 2048, 1024};
    CHECK(beats(Rival::kTriangular, triangle, kernels_for(kD), {}, reference_gpu(), true));
    CHECK(!beats(Rival::kTriangular, triangle, kernels_for(kD), {}, kA100, true));
    CHECK(!takes(large, kS, kRtx4090) && takes(large, kS, kA100));
    CHECK(!takes(large, kH) && !takes(large, kB));
}

CASE(kinds_of_shape_get_kernels_that_suit_them) {
    for (const blasgpu_type type : {kS, kD, kC, kZ}) {
        CHECK(on_h100({1 << 20, 16, 16}, type).kernel->cols == 16);
        CHECK(on_h100({16, 1 << 20, 16}, type).kernel->rows == 16);
        CHECK(on_h100({5001, 3001, 7}, type).kernel->family == &kShallow);
    }
    for (const blasgpu_type type : kTypes) {
        const Division deep = on_h100({16, 16, 1 << 20}, type).division;
        CHECK(deep.whole_tiles == 0 && deep.parts >= 64);
        CHECK(on_h100({8, 8, 8, 1 << 20}, type).kernel->family == &kTiny);
        CHECK(on_h100({64, 64, 64}, type).division.cut_tiles == 0); // a second launch costs more
        CHECK(on_h100({300, 200, 0}, type).kernel->family == &kFma);
    }
    // 72 pairs of tiles for 66 pairs of multiprocessors.
    const Division last_wave = on_h100({1536, 1536, 4096}, kS).division;
    CHECK(last_wave.whole_tiles == 66 && last_wave.cut_tiles == 6 && last_wave.parts > 4);
}

CASE(settings_and_gpus_get_only_the_methods_that_they_allow) {
    Settings portable = with_accuracy(BLASGPU_ACCURACY_FAST);
    portable.kernels = Kernels::kPortable;
    for_random_shapes(3000, 1, [&](const GemmShape &shape, blasgpu_type type) {
        const Family *standard = on_h100(shape, type).kernel->family;
        CHECK(standard != &kWgmmaTf32 && standard != &kMmaTf32 && standard != &kFp64Mma3m);
        CHECK(is_plain(on_h100(shape, type, BLASGPU_ACCURACY_STRICT)));
        CHECK(is_plain(choose_kernel(shape, kernels_for(type), portable, reference_gpu())));
        CHECK(is_plain(choose_kernel(shape, kernels_for(type), with_accuracy(BLASGPU_ACCURACY_FAST),
                                     kTuring)));
    });
}

CASE(divisions_cover_each_product_once_in_bounded_workspace) {
    for_random_shapes(3000, 1, [](const GemmShape &shape, blasgpu_type type) {
        for (const DeviceProperties *gpu :
             {&reference_gpu(), &kTuring, &kSmallHopper, &kA100, &kRtx4090}) {
            const KernelChoice choice = choose_kernel(shape, kernels_for(type), {}, *gpu);
            check_covers_once(choice, shape);
            check_covers_once(choice.uncut(), shape);
            CHECK(choice.partial_bytes() <= operand_bytes(shape, type) / 2 + (4 << 20));

            const GemmShape part{ceil_div(shape.m, 3), ceil_div(shape.n, 2), shape.k};
            check_covers_once(choice.for_part(part), part);
            CHECK(choice.for_part(part).partial_bytes() <= choice.most_partial_bytes(part));
            CHECK(choice.most_partial_bytes(part) <= choice.most_partial_bytes(shape));

            const KernelChoice bare =
                choose_kernel_without_workspace(shape, kernels_for(type), {}, *gpu);
            check_covers_once(bare, shape);
            CHECK(bare.partial_bytes() == 0);
            const Family *family = bare.kernel->family;
            CHECK(is_plain(bare) || family == &kFp64Mma || family == &kFp64Mma80 ||
                  family == &kSmallMma);
        }
    });
}

CASE(the_split_kernel_takes_at_most_twice_its_operands) {
    int split = 0;
    const auto check = [&](const GemmShape &shape, blasgpu_type type) {
        const KernelChoice choice = on_h100(shape, type);
        if (choice.kernel->family != &kSplitFp16) return;
        const double bytes = SplitPlan(shape, type).bytes(choice.partial_bytes());
        CHECK(bytes + choice.partial_bytes() <= 2 * operand_bytes(shape, type) + (4 << 20));
        ++split;
    };
    for_random_shapes(6000, 30, check);
    // Here the doubled A alone comes near the bound.
    for (int64_t n = 64; n <= 512; n += 16) check({20000, n, 20000}, kC);
    CHECK(split > 200);
}

CASE(the_int8_product_takes_at_most_1_4_times_its_operands) {
    Random random(4);
    int served = 0;
    for_random_shapes(6000, 300, [&](const GemmShape &shape, blasgpu_type type) {
        const KernelChoice choice = on_h100(shape, type);
        if (choice.kernel->family != &kInt8) return;
        const Kernel &own = choice.kernel[0], &stand_in = choice.kernel[1];
        CHECK(stand_in.family == &kFp64Mma && stand_in.rows == own.rows);
        CHECK(stand_in.cols == own.cols && stand_in.step == own.step);
        const Int8Plan plan(shape, type);
        CHECK(plan.panels() <= Int8Plan::kMostPanels);
        CHECK(plan.bytes() + choice.partial_bytes() + choice.tile_list_bytes() <=
              1.4 * operand_bytes(shape, type));

        // The tiles of a host product share the memory of the first, whichever kernel serves.
        const auto within = [&](const GemmShape &x) {
            const auto side = [&](int64_t most) { return most - random.below(int(most)) / 2; };
            return GemmShape{side(x.m), side(x.n), random.between(1, int(x.k))};
        };
        const GemmShape first = within(shape), edge = within(first);
        CHECK(choice.most_scratch_bytes(edge) <= choice.most_scratch_bytes(first));
        const KernelChoice last = choice.for_parts_up_to(first).for_part(edge);
        const double packed = last.kernel == &own ? Int8Plan(edge, type).bytes() : 0;
        CHECK(packed + last.partial_bytes() + last.tile_list_bytes() <=
              double(choice.most_scratch_bytes(first)));
        ++served;
    });
    CHECK(served > 200);
}

CASE(divisions_cover_each_needed_tile_of_a_triangle_once) {
    Random random(3);
    for_random_shapes(1500, 1, [&](GemmShape shape, blasgpu_type type) {
        if (is_half(type)) return;
        const Triangle triangle{Triangle::Place(random.between(1, 3)), random.one_in(2)};
        shape.count = 1;
        (triangle.is_in_factor() ? shape.k : shape.n) =
            triangle.place == Triangle::kInB ? shape.n : shape.m;
        for (const DeviceProperties *gpu :
             {&reference_gpu(), &kTuring, &kSmallHopper, &kA100, &kRtx4090}) {
            trying = concat(shape.m, " x ", shape.n, " x ", shape.k, ", type ", int(type),
                            ", place ", int(triangle.place), " on ", gpu->name);
            const KernelChoice choice = choose_kernel(shape, kernels_for(type), {}, *gpu, triangle);
            const Division &division = choice.division;
            CHECK(choice.kernel->family != &kTiny && division.whole_tiles >= 0);
            if (!choice.has_tile_list()) {
                CHECK(shape.m <= 512 && division.whole_tiles == 0 &&
                      division.part_depth * division.parts >= shape.k);
                CHECK(division.cut_tiles == ceil_div(shape.m, choice.kernel->rows) *
                                                ceil_div(shape.m, choice.kernel->cols));
                continue;
            }
            CHECK(choice.tile_list_bytes() == division.tiles() * KernelChoice::kListedTileBytes);
            if (triangle.is_in_factor()) {
                check_covers_once(choice, shape);
                CHECK(division.whole_tiles == 0 || division.cut_tiles == 0);
                continue;
            }
            const auto [needed, masked] = count_tiles_of_triangle(choice, shape.m);
            CHECK(division.tiles() == needed && division.cut_tiles >= masked);
            if (division.parts == 1) {
                CHECK(division.cut_tiles == masked && division.part_depth >= shape.k);
            } else {
                check_parts(choice, shape);
            }
            CHECK(choice.partial_bytes() <= operand_bytes(shape, type) / 2 + (4 << 20));
        }
    });
}

CASE(a_remembered_choice_is_the_one_that_would_be_made_anew) {
    Random random(2);
    RecentChoices recent;
    for (int i = 0; i < 20000; ++i) {
        // So few values that neighbouring questions often differ in just one.
        const auto side = [&] { return random.one_in(8) ? 24 : 1500; };
        const GemmShape shape{side(), side(), side(), random.one_in(8) ? 500 : 1};
        const blasgpu_type type = random.one_in(8) ? kD : kS;
        Settings settings =
            with_accuracy(random.one_in(8) ? BLASGPU_ACCURACY_FAST : BLASGPU_ACCURACY_STANDARD);
        settings.kernels = Kernels(random.one_in(4) ? random.below(4) : 0);
        const DeviceProperties &gpu = random.one_in(8) ? kSmallHopper : reference_gpu();
        Triangle triangle;
        if (shape.m == shape.n && shape.n == shape.k && shape.count == 1)
            triangle = {Triangle::Place(random.below(4)), random.one_in(2), random.one_in(2)};
        const KernelChoice kept = recent.choose(shape, kernels_for(type), settings, gpu, triangle);
        const KernelChoice anew = choose_kernel(shape, kernels_for(type), settings, gpu, triangle);
        CHECK(kept.kernel == anew.kernel && kept.division.pieces() == anew.division.pieces());
        CHECK(kept.triangle.place == triangle.place && kept.triangle.is_lower == triangle.is_lower);
        CHECK(kept.triangle.has_real_diagonal == triangle.has_real_diagonal);
    }
}

CASE(the_cases_that_run_on_a_gpu_reach_every_kernel) {
    const std::string letters = "sdczhb";
    std::set<std::pair<blasgpu_type, const Kernel *>> reached;
    for (const auto &[types, kernels, accuracy, sides, count, method] : KERNEL_CASES) {
        Settings settings;
        set_option(settings, "accuracy", accuracy), set_option(settings, "kernels", kernels);
        for (const char letter : std::string(types)) {
            for (const int less : {0, 1}) {
                const blasgpu_type type = kTypes[letters.find(letter)];
                const GemmShape shape{sides[0] - less, sides[1] - less, sides[2] - less, count};
                trying = concat(shape.m, " x ", shape.n, " x ", shape.k, ", ", letter, " ", method);
                const KernelChoice choice =
                    choose_kernel(shape, kernels_for(type), settings, reference_gpu());
                const std::string name = choice.kernel->name;
                CHECK(method == std::string(" split-k") ? choice.division.cut_tiles > 0
                                                        : name.find(method) == 0);
                reached.emplace(type, choice.kernel);
            }
        }
    }
    for (const blasgpu_type type : kTypes) {
        for (const Kernel &kernel : kernels_for(type)) {
            trying = concat(kernel.name, ", type ", int(type));
            CHECK(reached.count({type, &kernel}));
        }
    }
}

CASE(each_kind_of_card_gets_the_methods_that_pay_there) {
    const DeviceProperties l40s{"NVIDIA L40S", 0, 8, 9, 142, 27e9},
        b200{"NVIDIA B200", 0, 10, 0, 148, 55e9};
    const DeviceProperties l40{"NVIDIA L40", 0, 8, 9, 142, 27e9};
    const DeviceProperties rtx3060{"NVIDIA GeForce RTX 3060", 0, 8, 6, 28, 27e9};
    const DeviceProperties rtx5080{"NVIDIA GeForce RTX 5080", 0, 12, 0, 84, 55e9};
    const auto family = [](const DeviceProperties &gpu, blasgpu_type type, int64_t n,
                           int64_t count = 1) {
        trying = concat(gpu.name, ", type ", int(type), ", n = ", n);
        return choose_kernel({n, n, n, count}, kernels_for(type), {}, gpu).kernel->family;
    };
    for (const DeviceProperties *gpu : {&kA100, &l40s, &b200})
        for (const blasgpu_type type : {kS, kC}) CHECK(family(*gpu, type, 4096) == &kSplitMma80);
    for (const DeviceProperties *gpu : {&kRtx4090, &rtx3060, &rtx5080, &l40}) {
        CHECK(family(*gpu, kS, 4096) == &kFma);
        CHECK(dynamic_cast<const HalfFamily *>(family(*gpu, kH, 512)));
        for (const blasgpu_type type : {kD, kZ}) {
            CHECK(family(*gpu, type, 24) == &kFma);
            for (const int64_t n : {512, 768, 1000, 3000, 16384})
                CHECK(family(*gpu, type, n) == &kInt8Mma80);
            CHECK(family(*gpu, type, 1000, 50) == &kInt8Mma80);
            CHECK(family(*gpu, type, 80, 5000) == &kFma);
        }
    }
    CHECK(family(kA100, kD, 512) == &kFp64Mma80 && family(kA100, kD, 8192) == &kInt8Mma80);
    CHECK(family(kTuring, kH, 4096) == &kFma);
}

CASE(a_gpu_can_act_as_an_older_one_but_not_as_a_newer) {
    Settings settings;
    for (const char *kernels : {"sm80", "sm86"}) {
        set_option(settings, "kernels", kernels);
        for_random_shapes(1000, 1, [&](const GemmShape &shape, blasgpu_type type) {
            const KernelChoice choice =
                choose_kernel(shape, kernels_for(type), settings, reference_gpu());
            CHECK(!choice.gpu->is_hopper() && choice.gpu->multiprocessors == 132);
            CHECK(std::string(choice.kernel->name).find("sm90") == std::string::npos);
            CHECK(is_plain(choose_kernel(shape, kernels_for(type), settings, kTuring)));
        });
    }
    CHECK(as_planned(reference_gpu(), settings).shared_bytes == 99 << 10);
}

// The portable kernel is rated at a share of each GPU's published peak, in TFLOP/s.
CASE(older_and_newer_gpus_are_rated_near_their_real_rates) {
    const struct {
        DeviceProperties gpu;
        double single, in_double;
    } published[] = {
        {{"P100", 0, 6, 0, 56, 13e9}, 10.6, 5.3},  {{"GTX 1080 Ti", 0, 6, 1, 28, 13e9}, 11.3, 0.35},
        {{"V100", 0, 7, 0, 80, 13e9}, 15.7, 7.8},  {{"RTX 2080 Ti", 0, 7, 5, 68, 13e9}, 13.4, 0.42},
        {{"A100", 0, 8, 0, 108, 27e9}, 19.5, 9.7}, {{"RTX 3090", 0, 8, 6, 82, 27e9}, 35.6, 0.56},
    };
    constexpr GemmShape shape{8192, 8192, 8192};
    for (const auto &[gpu, single, in_double] : published)
        for (const auto &[type, peak] : {std::pair{kS, single}, {kD, in_double}}) {
            const Settings strict = with_accuracy(BLASGPU_ACCURACY_STRICT);
            const double seconds =
                choose_kernel(shape, kernels_for(type), strict, gpu).seconds(shape, false);
            const double share = 2 * std::pow(8192, 3) / seconds / 1e12 / peak;
            trying = concat(gpu.name, ", type ", int(type), ": ", share);
            CHECK(0.5 < share && share <= 1);
        }
}
