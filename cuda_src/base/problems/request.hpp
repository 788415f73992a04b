// A row of the routine table, as the generator writes it, and the arguments of one call.
#pragma once

#include <type_traits>

#include "base/problems/operation.hpp"

namespace blasgpu {

// One argument, whose Parameter says which member it has.
union Argument {
    int64_t integer;
    double real;
    void *pointer;

    constexpr Argument(int64_t value = 0) : integer(value) {}
    constexpr Argument(double value) : real(value) {}
    constexpr Argument(const void *value) : pointer(const_cast<void *>(value)) {}
    template <class Flag, class = std::enable_if_t<std::is_enum_v<Flag>>>
    constexpr Argument(Flag value) : integer(int(value)) {}
};

// Those after `ctx`, in order.
using Arguments = std::array<Argument, 14>;

enum class Role {
    kLayout,
    kTrans,
    kTransOrConj,
    kSide,
    kUplo,
    kDiag,
    kSize,
    kAlpha,
    kBeta,
    kVector,
    kMatrix,
    kValues,
    kStride, // of the array before it
};

// Arguments are named here by their indices.
constexpr int kNoArgument = -1;

// The size `usual`, or `other` if `flag` transposes or names the right side.
struct Dimension {
    int usual = kNoArgument, other = kNoArgument, flag = kNoArgument;
};

struct Parameter {
    const char *name;
    Role role;
    blasgpu_type type = BLASGPU_TYPE_DEFAULT;

    // The rest is for arrays. routines/model.py explains the terms.
    Operand Operation::*operand = nullptr;
    bool is_read = false, is_written = false;
    Dimension rows{}, cols{};
    Storage storage = Storage::kDense;
    Structure structure = Structure::kGeneral;
    int op = kNoArgument;
    int below = kNoArgument, above = kNoArgument; // the widths of a band
    bool conjugated = false, forward_only = false;
    int count = 0;
};

struct Routine {
    int index; // in the table
    const char *name;
    const char *argument_names; // with spaces between them, and "ctx" first
    int level;
    Kind kind;
    blasgpu_type type;
    const Parameter *parameters;
    int parameter_count;
    // Calls CBLAS's function of this name, with 32-bit and with 64-bit integers.
    const char *cblas_name;
    void (*call_cblas[2])(void *function, const Arguments &arguments);
    bool real_scalars_by_pointer;
};

constexpr int kMostRoutines = 256;

// A call with checked arguments, as given and as views.
struct Request {
    const Routine &routine;
    Arguments arguments;
    Operation operation;
};

} // namespace blasgpu
