#include "fuzz/trial.hpp"

#include <algorithm>

#include "support/hiding.hpp"

namespace fuzz {
namespace {

// In floating point, which cannot overflow. A long double holds any int64_t.
struct Measures {
    explicit Measures(const Need &need) : bytes(width_of(need.type)) {
        for (const auto &[length, stride] : need.axes) {
            const long double reach = (length - 1.0L) * stride * width_of(need.type);
            elements *= length, bytes += std::abs(reach), before -= std::min(reach, 0.0L);
        }
    }
    bool is_small() const { return elements <= 2000 && bytes <= 1 << 16; }

    long double elements = 1, bytes, before = 0;
};

} // namespace

bool Need::empty() const {
    return std::any_of(axes.begin(), axes.end(), [](Axis axis) { return axis.length <= 0; });
}

int64_t Trial::noted(const std::string &name, int64_t value) {
    trying += " " + name + "=" + std::to_string(value);
    return value;
}

Trial::Block &Trial::new_block(blasgpu_type type, int64_t bytes, Touched touched) {
    const bool on_device = fuzzer_.is_on_cpu ? fuzzer_.one_in(60) : fuzzer_.one_in(3);
    const Where where =
        on_device ? Where::kDevice
                  : fuzzer_.pick({Where::kPageable, Where::kPinned, Where::kPartlyPinned});
    const int offset = fuzzer_.goes_wild() ? fuzzer_.pick({1, 2, 4, 8}) : 0;
    if (on_device && (fuzzer_.is_on_cpu || offset % width_of(part_of(type)) != 0))
        touched == Touched::kYes ? require(false) : doubt();
    noted("place", int(where)), noted("offset", offset);

    const auto array = std::make_shared<Array>(where, offset + bytes);
    const Elements values{array->begin() + offset, type, bytes / width_of(type), 1, 1, 1};
    const bool is_odd = is_floating(type) && fuzzer_.one_in(8);
    for (int64_t i = 0; i < values.rows; ++i)
        values.set(i, 0,
                   is_odd ? fuzzer_.pick<double>({NAN, INFINITY, -INFINITY, 1e38, 1e-42, -2, 0, 1})
                          : fuzzer_.below(4));
    return blocks_.emplace_back(Block{array, values.first, bytes, false});
}

void *Trial::array(const Need &need) {
    const Touched touched = need.empty() ? Touched::kNo : need.touched;
    if (fuzzer_.goes_wild() && fuzzer_.one_in(2)) {
        require(touched != Touched::kYes);
        if (touched != Touched::kNo) doubt();
        return noted("null", 1), nullptr;
    }
    const Measures measures(need);
    if (touched != Touched::kNo && !measures.is_small()) {
        require(touched != Touched::kYes || measures.bytes <= PTRDIFF_MAX);
        lacks_memory_ = true;
    }
    const bool gets_memory = touched != Touched::kNo && measures.is_small();
    const int64_t bytes = gets_memory ? int64_t(measures.bytes) : 0;

    const bool shares = !blocks_.empty() && blocks_.back().bytes >= bytes && fuzzer_.one_in(8);
    if (shares) noted("shares", 1), doubt(); // its place and alignment suit another array
    Block &block = shares ? blocks_.back() : new_block(need.type, bytes, touched);
    block.is_written |= need.is_written && gets_memory;
    return block.array->for_library(block.first) + (gets_memory ? int64_t(measures.before) : 0);
}

void *Trial::scalar(blasgpu_type type, int value, bool may_be_null) {
    if (fuzzer_.goes_wild() && fuzzer_.one_in(2)) return require(may_be_null), nullptr;
    const Block &block = new_block(type, width_of(type), Touched::kPerhaps);
    Elements{block.first, type, 1, 1, 1, 1}.set(0, 0, value);
    return block.array->for_library(block.first);
}

void Trial::require_distinct(const Need &output) {
    if (output.empty() || !Measures(output).is_small()) return;
    std::vector<int64_t> offsets{0};
    for (const auto &[length, stride] : output.axes)
        for (size_t i = 0, known = offsets.size(); i < known * (length - 1); ++i)
            offsets.push_back(offsets[i] + stride);
    std::sort(offsets.begin(), offsets.end());
    require(std::adjacent_find(offsets.begin(), offsets.end()) == offsets.end());
}

const void *Trial::sized(const void *desc, size_t true_size, size_t least_size) {
    constexpr size_t most_plausible = 1024;
    const size_t size = noted("size", *static_cast<const size_t *>(desc));
    require(size >= least_size && size <= most_plausible && size % 8 == 0);
    desc_ = std::vector<char>(std::clamp(size, sizeof size, most_plausible));
    std::memcpy(desc_.data(), desc, std::min(desc_.size(), true_size));
    if (desc_.size() > true_size && fuzzer_.one_in(2)) desc_.back() = 1, require(false);
    if (fuzzer_.one_in(200)) return require(false), nullptr;
    return desc_.data();
}

void Trial::hide_guard_cells(bool hides) const {
    if (!__asan_poison_memory_region) return;
    for (const Block &block : blocks_) {
        const auto [begin, bytes] = block.array->with_guard_cells();
        if (hides) __asan_poison_memory_region(begin, bytes);
        __asan_unpoison_memory_region(hides ? block.first : begin, hides ? block.bytes : bytes);
    }
}

void Trial::run(const std::string &function, const std::function<blasgpu_status()> &call) {
    if (lacks_memory_ && !is_illegal_) return;
    for (const Block &block : blocks_) block.array->remember();
    trying += " " + function;
    hide_guard_cells(true);
    const blasgpu_status status = call();
    const bool changed = fuzzer_.judge(function, status,
                                       is_illegal_                        ? Must::kFail
                                       : is_doubtful_ || fuzzer_.may_fail ? Must::kNeither
                                                                          : Must::kSucceed) ||
                         blasgpu_last_error_changed_output();
    CHECK(!is_illegal_ || status == BLASGPU_ERROR_INVALID_ARGUMENT || error_has("desc->size") ||
          error_has("opencl"));
    CHECK(blasgpu_synchronize(fuzzer_.context) == BLASGPU_SUCCESS);
    hide_guard_cells(false);
    // OpenBLAS is not instrumented, so only the guard cells show where it writes.
    for (const Block &block : blocks_) {
        if (changed && block.is_written) block.array->accept_change(block.first, block.bytes);
        CHECK(block.array->is_as_remembered());
    }
}

size_t draw_size(Fuzzer &fuzzer, size_t true_size, size_t least_size) {
    if (!fuzzer.goes_wild()) return true_size;
    return fuzzer.pick<size_t>({0, least_size - 8, least_size, true_size - 1, true_size + 1,
                                true_size + 8, 1024, 1032, size_t(1) << 32, SIZE_MAX});
}

void draw_strides(Fuzzer &fuzzer, std::vector<Axis> &axes) {
    uint64_t pace = fuzzer.pick({1, 1, 2});
    for (size_t turn = 0, first = fuzzer.below(6); turn < axes.size(); ++turn) {
        Axis &axis = axes[(first + turn) % axes.size()];
        axis.stride = fuzzer.number(fuzzer.one_in(4) ? -pace : pace);
        pace = pace * axis.length + fuzzer.below(2);
    }
}

blasgpu_type draw_type(Trial &trial, Fuzzer &fuzzer, blasgpu_type &field, blasgpu_type usual) {
    const int drawn = fuzzer.goes_wild() || fuzzer.one_in(8) ? fuzzer.flag(0, 15) : usual;
    field = blasgpu_type(trial.noted("type", drawn));
    trial.require(drawn >= 0 && drawn <= 15);
    return drawn > 0 && drawn <= 15 ? field : BLASGPU_TYPE_F32;
}

bool is_floating(blasgpu_type type) {
    return std::count(std::begin(kFloatingTypes), std::end(kFloatingTypes), type);
}

} // namespace fuzz
