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
    int step = 1;     // within a run
    int padding = 0;  // after a run
    int run_sign = 1; // of the stride between runs, or 0 for one run over and over
    int offset = 0;   // in bytes, from an aligned address
};

Storage random_storage(Random &random, bool is_output);

struct Operand : Elements {
    std::shared_ptr<Array> array;

    Operand(int64_t rows, int64_t cols, const Storage &storage = {});
    char *pointer() const { return array->for_library(first); }
    Operand block(int64_t row, int64_t col, int64_t block_rows, int64_t block_cols) const;
    Operand transposed() const;

    // Products of small whole numbers are exact however they are summed.
    void fill_with_whole_numbers(Random &random) const;
    void fill_with_fractions(Random &random) const;
    void poison() const;
};
