// The entry point that says where a solver on host arrays would run.
#include <string_view>

#include "api/boundary.hpp"
#include "dispatch/solver_call.hpp"

using namespace blasgpu;

namespace {

struct Solver {
    std::string_view name;
    Task task;
    bool has_b;
};

constexpr Solver kSolvers[] = {
    {"getrf", Task::kFactorLu, false},       {"getrs", Task::kSolveLu, true},
    {"gesv", Task::kFactorAndSolveLu, true}, {"potrf", Task::kFactorCholesky, false},
    {"potrs", Task::kSolveCholesky, true},   {"posv", Task::kFactorAndSolveCholesky, true},
    {"trtrs", Task::kSolveTriangle, true},   {"geqrf", Task::kFactorQr, false},
    {"gels", Task::kLeastSquares, true},     {"solve", Task::kSolveGeneral, true},
};

// No memory holds more, and no count of bytes or tiles can overflow below it.
constexpr double kMostElements = 0x1p48;

const Solver &solver_named(const char *name) {
    for (const Solver &solver : kSolvers)
        if (name && solver.name == name) return solver;
    reject("solver is ", name ? name : "NULL",
           ", but must be getrf, getrs, gesv, solve, potrf, potrs, posv, trtrs, geqrf or gels");
}

Matrix without_data(blasgpu_type type, int64_t rows, int64_t cols, int64_t count) {
    Matrix x{nullptr, type, rows, cols, rows};
    x.count = count, x.stride = count > 1 ? rows * cols : 0;
    return x;
}

} // namespace

blasgpu_status blasgpu_get_solver_device(blasgpu_context *ctx, const char *solver,
                                         blasgpu_type type, int64_t m, int64_t n, int64_t nrhs,
                                         int64_t count, int *device) {
    return guarded(__func__, [&] {
        const auto [_, task, has_b] = solver_named(solver);
        if (type != BLASGPU_TYPE_F32 && type != BLASGPU_TYPE_F64 && !is_complex(type))
            reject("type is ", int(type), ", but must be F32, F64 or a complex one");
        for (const auto &[name, size] :
             {std::pair{"m", m}, {"n", n}, {"nrhs", nrhs}, {"count", count}})
            if (size < 0) reject(name, " is ", size, ", but must be at least 0");
        require_pointer(device, "device");
        if (!has_b) nrhs = 0;
        if (task == Task::kLeastSquares && m < n) std::swap(m, n);

        SolverProblem problem{task};
        const double elements = double(m) * (double(n) + double(nrhs)) * double(count);
        if (elements > 0 && elements <= kMostElements) {
            problem.a = without_data(type, m, n, count);
            problem.b = without_data(type, m, nrhs, count);
        }
        *device = place(resolve(ctx), problem, {}).device;
    });
}
