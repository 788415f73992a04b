// One call of any routine but gemm, on small whole numbers. The CPU back end is its oracle.
#pragma once

#include <map>
#include <vector>

#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "support/context.hpp"
#include "support/operand.hpp"
#include "support/routines.hpp"

const Routine &routine_named(std::string_view name);

// What is not given here is drawn.
struct Wishes {
    int least_size = 0, most_size = 12;
    std::vector<Where> places = {Where::kPageable}; // for each pointer to draw from
    std::map<std::string, int64_t> arguments{};     // flags, sizes, increments and scalars
    bool inputs_overlap_output = false, scalars_in_device_output = false;
};

class RoutineCall {
public:
    RoutineCall(const Routine &routine, Random &random, const Wishes &wishes = {});

    void refill();
    // Checks that only referenced elements of outputs change, and only as the status says. Under
    // AddressSanitizer, no others may be read either. `seen` starts afresh.
    blasgpu_status attempt(blasgpu_context *context);
    void run(blasgpu_context *context) { CHECK(attempt(context) == BLASGPU_SUCCESS); }

    // Of the elements that the array's storage and structure define.
    size_t stored_bytes(std::string_view array) const;

    simulated::Fault fault{};

private:
    using Bytes = std::vector<char>;
    // What a pointer argument points to. Offsets count in elements.
    struct Pointee {
        const Parameter *parameter;
        size_t position;
        int64_t length = 0;
        int64_t band_length = 0;      // with the corners, which a caller must own too
        bool is_copied_whole = false; // as the GPU does with a band that its output overlaps
        std::vector<int64_t> stored{}, diagonal{}; // a unit diagonal is not among the stored
        std::shared_ptr<Array> array{};
        char *first = nullptr;
        Bytes before{}, after{};

        bool is_written() const { return parameter->access.find("out") != std::string_view::npos; }
        int64_t bytes() const { return length * width_of(parameter->type); }
        Elements at(char *memory) const { return {memory, parameter->type, length, 1, 1, 1}; }
    };

    int64_t pass(const std::string &name, int64_t drawn);
    int64_t size(const Extent &extent) const;
    bool has(const char *name, int64_t value) const;
    void draw(const Parameter &parameter, Random &random);
    void lay_out_vector(Pointee &x, Random &random);
    void lay_out_matrix(Pointee &x, Random &random);
    void allocate(Random &random, const Wishes &wishes);
    void fill(const Pointee &x, Random &random) const;
    void run_on_cpu(const Routine &routine);
    void hide_unreferenced(bool hides) const;

    const Routine &routine_;
    int least_size_, most_size_;
    std::map<std::string, int64_t> numbers_;
    std::vector<Argument> arguments_;
    std::vector<Pointee> pointees_;
    std::string description_;
};
