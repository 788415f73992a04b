#include "gpu/device.hpp"

#include "base/error.hpp"
#include "gpu/faults.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {

using blasgpu::pipeline::kCompute;
using blasgpu::pipeline::kDownload;
using blasgpu::pipeline::kUpload;

static void check_alike(const Matrix &x, const Matrix &y) {
    CHECK(x.rows == y.rows && x.cols == y.cols && x.count == y.count && x.row_major == y.row_major);
}

Value value_of(Scalar scalar) {
    if (!scalar.on_device) return {scalar.re, scalar.im};
    const Elements one{reach(scalar.on_device, width_of(scalar.type)), scalar.type, 1, 1, 1, 1};
    return scalar.conjugated ? conj(one.get(0, 0)) : one.get(0, 0);
}

Value finished(Value sum, const Epilogue &epilogue, const Elements &result, int64_t row,
               int64_t col) {
    if (epilogue.bias) {
        const int64_t width = width_of(epilogue.type),
                      index = epilogue.per_row ? row : col % result.cols;
        CHECK(is_device_address(epilogue.bias) && uintptr_t(epilogue.bias) % width == 0);
        sum += value_of(
            {0, 0, static_cast<const char *>(epilogue.bias) + index * width, epilogue.type, 0});
    }
    return epilogue.relu && sum.real() < 0 ? 0 : sum;
}

void copy_now(const blasgpu::Copy &copy) {
    const Elements from = reach(copy.from), to = reach(copy.to);
    if (from.type == to.type && from.down == 1 && to.down == 1) {
        for (int64_t col = 0; col < to.cols * to.count; ++col)
            std::memcpy(to.at(0, col), from.at(0, col), to.rows * width_of(to.type));
    } else {
        to.for_each([&](int64_t row, int64_t col) { to.set(row, col, from.get(row, col)); });
    }
}

blasgpu::pipeline::Grain Device::grain() const {
    if (!gpu.dry_run) return gpu.grain;
    blasgpu::pipeline::Grain real;
    real.least_direct_run_bytes = 0; // staging would touch the memory
    return real;
}

double Device::link_rate() const { return gpu.dry_run ? gpu.properties.link_rate : gpu.link_rate; }

size_t Device::free_memory() {
    pass(Site::kFreeMemory);
    return gpu.free_memory - workspace_size_;
}

// Of just the size asked for, so that any step beyond it shows.
char *Device::reserve(size_t bytes, size_t limit) {
    if (bytes > limit) blasgpu::fail(BLASGPU_ERROR_OUT_OF_MEMORY, "more than memory_limit");
    if (bytes != workspace_size_ || bytes > gpu.free_memory) release_workspace();
    pass(Site::kReserve);
    if (bytes > gpu.free_memory)
        blasgpu::fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of memory on the simulated GPU");
    if (bytes > workspace_size_) workspace_ = allocate(workspace_size_ = bytes);
    spoil_workspace();
    return static_cast<char *>(workspace_);
}

void Device::release_workspace() {
    lanes.drain();
    if (workspace_) deallocate(workspace_);
    workspace_ = nullptr;
    workspace_size_ = 0;
}

void Device::spoil_workspace() {
    const Unfailing unfailing;
    if (!workspace_) return;
    lanes.add_earlier(
        [this] { std::memset(reach(workspace_, workspace_size_), kPoison, workspace_size_); });
}

bool Device::is_pinned(blasgpu::AddressRange range) {
    return gpu.dry_run || simulated::is_pinned(range);
}

void Device::copy(Lane lane, const blasgpu::Copy &copy) {
    const Unfailing unfailing;
    pass(Site::kCopy);
    check_alike(copy.from, copy.to);
    CHECK(copy.from.on_host() == (lane == kUpload) && copy.to.on_host() == (lane == kDownload));
    if (lane == kUpload) seen.uploaded += copy.from.bytes();
    if (lane == kDownload && seen.downloaded == 0) seen.strips_before_download = seen.strips;
    if (lane == kDownload) seen.downloaded += copy.to.bytes();
    seen.transfers += lane != kCompute;
    seen.transfers_with_gaps += lane != kCompute && copy.from.rows < copy.from.elements();
    lanes.add(lane, [copy] { copy_now(copy); });
}

void Device::combine(Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y, const Matrix &to,
                     const Epilogue &epilogue) {
    const Unfailing unfailing;
    pass(Site::kCombine);
    for (const Matrix &term : {x, y})
        if (!term.empty()) check_alike(term, to);
    seen.wide_sums |= width_of(to.type) > width_of(x.type);
    lanes.add(kCompute, [=] {
        const Elements first = reach(x), second = reach(y), result = reach(to);
        const Value p = x.empty() ? 0 : value_of(alpha), q = y.empty() ? 0 : value_of(beta);
        result.for_each([&](int64_t row, int64_t col) {
            const Value sum = (p == 0.0 ? 0 : p * first.get(row, col)) +
                              (q == 0.0 ? 0 : q * second.get(row, col));
            result.set(row, col, finished(sum, epilogue, result, row, col));
        });
    });
}

void Device::mirror(const Matrix &from, const Matrix &to, bool is_hermitian) {
    const Unfailing unfailing;
    pass(Site::kLaunch);
    CHECK(from.rows == to.cols && from.cols == to.rows && from.count == to.count);
    for (const Matrix &x : {from, to}) CHECK(!x.row_major && !blasgpu::needs_copy(x, to.type));
    ++seen.mirrors;
    lanes.add(kCompute, [=] {
        const Elements source = reach(from), image = reach(to);
        image.for_each([&](int64_t row, int64_t col_in_batch) {
            const int64_t item = col_in_batch / to.cols, col = col_in_batch % to.cols;
            const bool in_place = from.data == to.data;
            if (in_place && row > col) return;
            Value value = source.get(col, item * from.cols + row);
            if (is_hermitian) value.imag(in_place && row == col ? 0 : -value.imag());
            image.set(row, col_in_batch, value);
        });
    });
}

void Device::set(Mark mark) {
    pass(Site::kMark);
    lanes.set(mark);
}

bool Device::has_passed(Mark mark) {
    const bool passed = lanes.has_passed(mark);
    if (passed) pass(Site::kMark); // not at every poll, whose count depends on the workers' speed
    return passed;
}

void Device::hold_back(Lane lane, Mark until) {
    const Unfailing unfailing;
    pass(Site::kMark);
    lanes.hold_back(lane, until);
}

} // namespace simulated
