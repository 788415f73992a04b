#include "api/table_arguments.hpp"

#include "api/arguments.hpp"
#include "base/error.hpp"

namespace blasgpu {
namespace {

constexpr bool is_array(Role role) {
    return role == Role::kVector || role == Role::kMatrix || role == Role::kValues;
}

class Reader {
public:
    Reader(const Routine &routine, const Arguments &arguments)
        : routine_(routine), parameters_(routine.parameters), arguments_(arguments) {}

    Operation read() {
        Operation operation{routine_.kind, routine_.type};
        if (overwrites_whole_output()) operation.beta = {0};
        if (operation.kind == Kind::kWideDot) operation.alpha = {0};
        for (int i = 0; i < routine_.parameter_count; ++i) read_argument(i, operation);

        drop_untouched(operation);
        for (int i = 0; i < routine_.parameter_count; ++i)
            if (is_array(parameters_[i].role)) attach(i, operation.*parameters_[i].operand);

        // A product on the right is the transpose of one on the left.
        if (on_right_)
            for (Operand *operand : operation.operands()) *operand = operand->transposed();
        if (operation.kind == Kind::kProduct && !operation.c.is_general()) {
            operation.kind = Kind::kRankK;
            operation.b = operation.b.transposed();
        }
        return operation;
    }

private:
    int64_t integer(int index) const { return arguments_[index].integer; }

    bool overwrites_whole_output() const {
        return routine_.kind == Kind::kTriangularVector || routine_.kind == Kind::kSolve ||
               routine_.kind == Kind::kTriangularProduct || routine_.kind == Kind::kMatrixCopy;
    }

    void read_argument(int i, Operation &operation) {
        const Parameter &parameter = parameters_[i];
        switch (parameter.role) {
        case Role::kLayout: row_major_ = is_row_major(blasgpu_layout(integer(i))); break;
        case Role::kTrans: check_transpose(i); break;
        case Role::kTransOrConj:
            if (integer(i) < BLASGPU_NO_TRANS || integer(i) > BLASGPU_CONJ_NO_TRANS)
                reject(parameter.name, " is ", integer(i),
                       ", but must be BLASGPU_NO_TRANS (111), BLASGPU_TRANS (112), "
                       "BLASGPU_CONJ_TRANS (113) or BLASGPU_CONJ_NO_TRANS (114)");
            break;
        case Role::kSide: on_right_ = is_second(i, {BLASGPU_LEFT, "LEFT", "RIGHT"}); break;
        case Role::kUplo: lower_ = is_second(i, {BLASGPU_UPPER, "UPPER", "LOWER"}); break;
        case Role::kDiag: unit_ = is_second(i, {BLASGPU_NON_UNIT, "NON_UNIT", "UNIT"}); break;
        case Role::kSize:
            if (routine_.level > 1) Size(integer(i), parameter.name);
            break;
        case Role::kAlpha: operation.alpha = scalar(i); break;
        case Role::kBeta:
            operation.beta = scalar(i);
            reads_output_ = !has_product(operation.kind) || !operation.beta.is(0);
            break;
        case Role::kVector: operation.*parameter.operand = vector(i); break;
        case Role::kMatrix: operation.*parameter.operand = matrix(i); break;
        case Role::kValues:
            operation.*parameter.operand =
                Operand::general({nullptr, parameter.type, parameter.count, 1, parameter.count});
            break;
        case Role::kStride: break;
        }
    }

    bool is_second(int i, const FlagValues &values) const {
        return blasgpu::is_second(integer(i), parameters_[i].name, values);
    }

    // A complex rank-k update has only the transpose that keeps its result's structure.
    void check_transpose(int i) const {
        const bool is_rank_k = routine_.kind == Kind::kRankK || routine_.kind == Kind::kRank2K;
        if (!is_rank_k || !is_complex(routine_.type))
            checked(blasgpu_transpose(integer(i)), parameters_[i].name);
        else if (parameters_[routine_.parameter_count - 2].structure == Structure::kHermitian)
            is_second(i, {BLASGPU_NO_TRANS, "NO_TRANS", "CONJ_TRANS", 2});
        else
            is_second(i, {BLASGPU_NO_TRANS, "NO_TRANS", "TRANS"});
    }

    Scalar scalar(int i) const {
        const auto [name, type] = std::pair{parameters_[i].name, parameters_[i].type};
        return is_complex(type) || routine_.real_scalars_by_pointer
                   ? scalar_at(arguments_[i].pointer, type, name)
                   : Scalar{arguments_[i].real, 0, nullptr, type};
    }

    bool switches(int flag) const {
        return flag != kNoArgument &&
               (integer(flag) == BLASGPU_TRANS || integer(flag) == BLASGPU_CONJ_TRANS ||
                integer(flag) == BLASGPU_RIGHT);
    }

    Size size(const Dimension &dimension) const {
        const int i = switches(dimension.flag) ? dimension.other : dimension.usual;
        return {std::max<int64_t>(integer(i), 0), parameters_[i].name};
    }

    Operand vector(int i) const {
        const Parameter &parameter = parameters_[i];
        const int64_t increment = integer(i + 1);
        if (increment == 0 && routine_.level > 1)
            reject(parameters_[i + 1].name, " is 0, but must be positive or negative");
        const int64_t length =
            parameter.forward_only && increment < 1 ? 0 : size(parameter.rows).value;
        Matrix view{nullptr, parameter.type, length, 1, length};
        view.step = length > 1 ? increment : 1;
        return Operand::general(view).conjugated_if(parameter.conjugated);
    }

    Operand matrix(int i) const {
        const Parameter &parameter = parameters_[i];
        const Size rows = size(parameter.rows), cols = size(parameter.cols);
        Operand x =
            Operand::general({nullptr, parameter.type, rows.value, cols.value, 0, row_major_});
        x.storage = parameter.storage;
        x.structure = unit_ && parameter.structure == Structure::kTriangular
                          ? Structure::kUnitTriangular
                          : parameter.structure;
        if (x.storage == Storage::kBand)
            x.below = integer(parameter.below), x.above = integer(parameter.above);
        if (!x.is_general()) (lower_ ? x.above : x.below) = 0;

        if (x.storage == Storage::kPacked) {
            x.growth = lower_ == row_major_ ? 1 : -1;
            x.matrix.ld = x.growth > 0 ? 0 : rows.value;
        } else {
            x.matrix.ld = leading_dimension(i, x, row_major_ ? cols : rows);
        }
        if (parameter.op == kNoArgument) return x;
        const int64_t op = integer(parameter.op);
        return (switches(parameter.op) ? x.transposed() : x)
            .conjugated_if(op >= BLASGPU_CONJ_TRANS);
    }

    // As the view counts it, in which a band's runs are shifted against each other.
    int64_t leading_dimension(int i, const Operand &x, const Size &run) const {
        const char *name = parameters_[i + 1].name;
        const int64_t ld = integer(i + 1);
        if (x.storage == Storage::kDense) return checked_ld(ld, parameters_[i].name, run);
        const uint64_t least = uint64_t(x.below) + uint64_t(x.above) + 1;
        if (ld < 0 || uint64_t(ld) < least)
            reject(name, " is ", ld, ", but must be at least ", least, ", which is ",
                   x.is_general() ? "kl + ku + 1" : "k + 1");
        return ld - 1;
    }

    // The quick returns of reference BLAS.
    void drop_untouched(Operation &operation) {
        const Kind kind = operation.kind;
        bool changes_nothing = operation.c.empty() ||
                               (kind == Kind::kMatrixVector && operation.a.empty()) ||
                               (kind == Kind::kScale && operation.alpha.is(1));
        if (has_product(kind) && (operation.alpha.is(0) || operation.a.empty())) {
            operation.kind = Kind::kRescale;
            operation.a = operation.b = {};
            changes_nothing |= operation.beta.is(1);
            reads_output_ = !operation.beta.is(0);
        }
        if (changes_nothing) operation.a = operation.b = operation.c = {};
    }

    void attach(int i, Operand &x) const {
        if (x.empty()) return;
        const Parameter &parameter = parameters_[i];
        if (x.storage == Storage::kPacked && x.rows() > INT32_MAX) reject_as_too_large(i);
        const Matrix memory = x.memory();
        if (!addressable(memory)) reject_as_too_large(i);
        char *pointer = static_cast<char *>(arguments_[i].pointer);
        require_pointer(pointer, parameter.name);
        x.matrix.device = locate_aligned(pointer, parameter.type, parameter.name);
        // The caller's pointer is the lowest address.
        x.matrix.data = pointer - intptr_t(memory.span().begin);
        x.is_written = parameter.is_written;
        x.is_read = parameter.is_read && (reads_output_ || !x.is_written);
    }

    [[noreturn]] void reject_as_too_large(int i) const {
        const Parameter &parameter = parameters_[i];
        const Size rows = size(parameter.rows);
        const Size cols = parameter.role == Role::kMatrix ? size(parameter.cols) : rows;
        reject(parameter.name, " is too large to address, with ", rows.name, " = ", rows.value,
               cols.name == rows.name ? "" : concat(", ", cols.name, " = ", cols.value),
               parameter.storage == Storage::kPacked
                   ? ""
                   : concat(" and ", parameters_[i + 1].name, " = ", integer(i + 1)));
    }

    const Routine &routine_;
    const Parameter *const parameters_;
    const Arguments &arguments_;
    bool row_major_ = false, on_right_ = false, lower_ = false, unit_ = false;
    bool reads_output_ = true;
};

} // namespace

Operation operation_of(const Routine &routine, const Arguments &arguments) {
    return Reader(routine, arguments).read();
}

} // namespace blasgpu
