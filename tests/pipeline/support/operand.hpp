// Arrays in each kind of memory, with guard cells around them, and matrices within them.
#pragma once

#include <memory>

#include "support/elements.hpp"
#include "support/random.hpp"

// kUntouched is pageable memory with no pages yet, which holds zeros.
enum class Where { kPageable, kPinned, kPartlyPinned, kDevice, kUntouched };

class Array {
public:
    Array(Where where, size_t bytes);
    Array(const Array &) = delete;
    ~Array();

    // Where a test reads and writes it.
    char *begin() const { return memory_ + kGuardBytes; }
    // What the library is given for such an address.
    char *for_library(char *address) const { return given_ + (address - memory_); }
    std::pair<char *, size_t> with_guard_cells() const { return {memory_, size_}; }

    // From AddressSanitizer's point of view, with its guard cells.
    void set_hidden(bool hides) const;

    void remember();
    void accept_change(const char *address, size_t bytes);
    // Its guard cells too.
    bool is_as_remembered() const;

private:
    static constexpr size_t kGuardBytes = 64;
    const Where where_;
    const size_t size_;
    char *memory_, *given_;
    std::unique_ptr<char[]> remembered_;
};

struct Storage {
    Where where = Where::kPageable;
    blasgpu_type type = BLASGPU_TYPE_F32;
    bool row_major = false;
    int step = 1;             // within a run
    int padding = 0;          // after a run
    int run_sign = 1;         // of the stride between runs, or 0 for one run over and over
    int offset = 0;           // in bytes, from an aligned address
    int gap = 0;              // after an item
    int item_sign = 1;        // of the stride between items, or 0 for one item over and over
    bool interleaved = false; // a run of each item, and then the next run of each
};

// One matrix for every item of a batch.
constexpr Storage kShared = [] {
    Storage storage;
    storage.item_sign = 0;
    return storage;
}();

// Of a type that a product in `compute_type` can take.
Storage random_storage(Random &random, bool is_output, blasgpu_type compute_type);

struct Operand : Elements {
    std::shared_ptr<Array> array;

    Operand(int64_t rows, int64_t cols, const Storage &storage = {}, int64_t count = 1);
    char *pointer() const { return array->for_library(first); }
    Operand block(int64_t row, int64_t col, int64_t block_rows, int64_t block_cols) const;
    Operand items(int64_t first_item, int64_t item_count) const;
    Operand transposed() const;

    // Products of small whole numbers are exact however they are summed.
    void fill_with_whole_numbers(Random &random) const;
    void fill_with_fractions(Random &random) const;
    void poison() const;
};
