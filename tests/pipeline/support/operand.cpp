#include "support/operand.hpp"

#include <sys/mman.h>

#include "gpu/memory.hpp"
#include "support/check.hpp"
#include "support/hiding.hpp"

// Huge as any floating-point type, and unlike the poison that a stray write might bring.
constexpr int kFiller = 0x7f;

Array::Array(Where where, size_t bytes)
    : where_(where), size_(bytes + 2 * kGuardBytes), remembered_(new char[size_]()) {
    if (where == Where::kUntouched) {
        void *pages =
            mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(pages != MAP_FAILED);
        memory_ = given_ = static_cast<char *>(pages);
        return;
    }
    const bool on_device = where == Where::kDevice;
    given_ = on_device ? static_cast<char *>(simulated::allocate(size_)) : new char[size_];
    memory_ = on_device ? simulated::reach(given_, size_) : given_;
    std::memset(memory_, kFiller, size_);
    if (where == Where::kPinned) simulated::pin(memory_, size_);
    if (where == Where::kPartlyPinned) simulated::pin(memory_, size_ / 2);
}

Array::~Array() {
    if (where_ == Where::kPinned || where_ == Where::kPartlyPinned) simulated::unpin(memory_);
    if (where_ == Where::kUntouched)
        munmap(memory_, size_);
    else if (where_ == Where::kDevice)
        simulated::deallocate(given_);
    else
        delete[] memory_;
}

void Array::set_hidden(bool hides) const {
    (hides ? __asan_poison_memory_region : __asan_unpoison_memory_region)(memory_, size_);
}

void Array::remember() {
    // Even reading would give it pages.
    if (where_ != Where::kUntouched) accept_change(memory_, size_);
}

void Array::accept_change(const char *address, size_t bytes) {
    std::memcpy(&remembered_[address - memory_], address, bytes);
}

bool Array::is_as_remembered() const { return std::memcmp(memory_, &remembered_[0], size_) == 0; }

static blasgpu_type random_type(Random &random, bool is_output, blasgpu_type compute_type) {
    for (;;) {
        const auto type = is_output ? kFloatingTypes[random.below(std::size(kFloatingTypes))]
                                    : blasgpu_type(random.between(1, BLASGPU_TYPE_COMPLEX_F64));
        const auto [from, to] =
            is_output ? std::pair(compute_type, type) : std::pair(type, compute_type);
        if (has_two_parts(to) || !has_two_parts(from)) return type;
    }
}

Storage random_storage(Random &random, bool is_output, blasgpu_type compute_type) {
    Storage storage;
    storage.where = random.pick({Where::kPageable, Where::kPageable, Where::kPageable,
                                 Where::kPinned, Where::kPartlyPinned, Where::kDevice});
    storage.type = random.one_in(2) ? random_type(random, is_output, compute_type) : compute_type;
    storage.row_major = random.one_in(2);
    storage.padding = random.pick({0, 0, 1, 5});
    if (random.one_in(4)) storage.step = random.pick({-1, 2, -3, is_output ? 3 : 0});
    if (random.one_in(6)) storage.run_sign = random.pick({-1, is_output ? -1 : 0});
    storage.offset = random.below(4) * int(width_of(part_of(storage.type)));
    if (storage.where != Where::kDevice && random.one_in(6)) ++storage.offset;
    storage.gap = random.pick({0, 0, 1, 7});
    storage.item_sign = random.pick({1, 1, 1, -1, is_output ? 1 : 0});
    storage.interleaved = random.one_in(5);
    return storage;
}

Operand::Operand(int64_t rows, int64_t cols, const Storage &storage, int64_t count)
    : Elements{nullptr, storage.type, rows, cols, storage.step, 0, count} {
    const int64_t run = (storage.row_major ? cols : rows) * std::abs(storage.step);
    const int64_t pitch = std::max<int64_t>(run, 1) + storage.padding;
    const int64_t runs = storage.interleaved ? 1 : storage.row_major ? rows : cols;
    const int64_t item_pitch = runs * pitch + storage.gap;
    along = storage.run_sign * (storage.interleaved ? count * item_pitch : pitch);
    stride = storage.item_sign * item_pitch;
    if (storage.row_major) std::swap(down, along);
    array = std::make_shared<Array>(storage.where, storage.offset + bytes_spanned());
    first = array->begin() + storage.offset + bytes_before();
}

Operand Operand::block(int64_t row, int64_t col, int64_t block_rows, int64_t block_cols) const {
    Operand part = *this;
    part.first = at(row, col), part.rows = block_rows, part.cols = block_cols;
    return part;
}

Operand Operand::items(int64_t first_item, int64_t item_count) const {
    Operand part = *this;
    part.first = first + first_item * stride * width_of(type), part.count = item_count;
    return part;
}

Operand Operand::transposed() const {
    Operand other = *this;
    std::swap(other.rows, other.cols);
    std::swap(other.down, other.along);
    return other;
}

template <class NextPart>
static void fill(const Elements &x, NextPart next) {
    x.for_each([&](int64_t row, int64_t col) {
        x.set(row, col, Value{next(), has_two_parts(x.type) ? next() : 0});
    });
}

void Operand::fill_with_whole_numbers(Random &random) const {
    const bool is_unsigned = type == BLASGPU_TYPE_U8 || type == BLASGPU_TYPE_U16 ||
                             type == BLASGPU_TYPE_U32 || type == BLASGPU_TYPE_U64;
    fill(*this, [&] {
        const int magnitude = random.between(1, 15);
        return double(is_unsigned || random.one_in(2) ? magnitude : -magnitude);
    });
}

void Operand::fill_with_fractions(Random &random) const {
    fill(*this, [&] { return 0.5 + random.below(1 << 30) / 3e9; });
}

void Operand::poison() const {
    for_each([&](int64_t row, int64_t col) { std::memset(at(row, col), kPoison, width_of(type)); });
}
