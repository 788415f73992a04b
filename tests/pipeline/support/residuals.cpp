#include "support/residuals.hpp"

#include <algorithm>
#include <cmath>

#include "support/check.hpp"

namespace {

struct Flags {
    const NamedArguments &arguments;

    int64_t operator[](const char *name) const {
        return arguments.count(name) ? arguments.at(name).integer : 0;
    }
    bool is_lower() const { return (*this)["uplo"] == BLASGPU_LOWER; }
    bool is_unit() const { return (*this)["diag"] == BLASGPU_UNIT; }
};

Dense hermitian(const Dense &a, bool is_lower) {
    return {a.rows, a.cols, [&](int64_t i, int64_t j) -> Value {
                if (i == j) return a(i, i).real();
                return (i > j) == is_lower ? a(i, j) : conj(a(j, i));
            }};
}

Dense product_of_cholesky(const Dense &factor, bool is_lower) {
    const Dense triangle = factor.triangle(is_lower);
    return is_lower ? triangle * triangle.adjoint() : triangle.adjoint() * triangle;
}

class Judge {
public:
    Judge(const Solver &solver, const NamedArguments &arguments, const SolverItem &given,
          const SolverItem &found)
        : solver_(solver), flags_{arguments}, given_(given), found_(found), a_(given.at("a")),
          info_(int64_t(given.at("info")(0).real())) {}

    void check() const {
        CHECK(found_.at("info")(0) == double(info_));
        const bool is_lower = flags_.is_lower();
        if (solver_.is({"getrf", "gesv"})) check_lu();
        if (solver_.is({"potrf", "posv"})) check_cholesky();
        if (solver_.is({"gesv", "solve"})) check_solution(a_);
        if (solver_.is({"getrs"})) check_solution(product_of_lu(a_, given_.at("ipiv")));
        if (solver_.is({"posv"})) check_solution(hermitian(a_, is_lower));
        if (solver_.is({"potrs"})) check_solution(product_of_cholesky(a_, is_lower));
        if (solver_.is({"trtrs"})) check_solution(a_.triangle(is_lower, flags_.is_unit()));
        if (solver_.is({"getri"}) && !info_) check_inverse();
        if (solver_.is({"geqrf"})) check_qr();
        if (solver_.is({"orgqr"}))
            check_near(found_.at("a"), by_q(Dense::identity(a_.rows, a_.cols)));
        if (solver_.is({"ormqr"})) check_product_with_q();
        if (solver_.is({"gels"}) && !info_) check_least_squares();
    }

private:
    void check_small(const Dense &residual, double scale) const {
        const double unit = part_of(solver_.type) == BLASGPU_TYPE_F32 ? 0x1p-24 : 0x1p-53;
        CHECK(residual.norm() <= 30 * unit * std::sqrt(double(std::max(a_.rows, a_.cols))) * scale);
    }
    void check_near(const Dense &x, const Dense &wanted) const {
        check_small(x - wanted, wanted.norm());
    }

    void check_lu() const {
        const Dense &factors = found_.at("a"), &pivots = found_.at("ipiv");
        for (int64_t j = 0; j < pivots.rows; ++j) {
            CHECK(pivots(j).real() > double(j) && pivots(j).real() <= double(a_.rows));
            for (int64_t i = j + 1; i < a_.rows; ++i) CHECK(std::abs(factors(i, j)) < 1.42);
        }
        check_near(product_of_lu(factors, pivots), a_);
    }

    void check_cholesky() const {
        const int64_t n = info_ ? info_ - 1 : a_.rows;
        const Dense factor = found_.at("a").corner(n, n);
        for (int64_t i = 0; i < n; ++i) CHECK(factor(i, i).real() > 0 && factor(i, i).imag() == 0);
        check_near(product_of_cholesky(factor, flags_.is_lower()),
                   hermitian(a_.corner(n, n), flags_.is_lower()));
    }

    void check_solution(const Dense &a) const {
        if (!given_.count("b")) return;
        const Dense &x = found_.at("b"), &b = given_.at("b");
        if (info_) return CHECK((x - b).norm() == 0);
        check_small(a.op(flags_["trans"]) * x - b, a.norm() * x.norm());
    }

    void check_inverse() const {
        const Dense a = product_of_lu(a_, given_.at("ipiv")), &x = found_.at("a");
        check_small(x * a - Dense::identity(a.rows, a.rows), a.norm() * x.norm());
    }

    void check_qr() const {
        const Dense &factors = found_.at("a"), &tau = found_.at("tau");
        // Q is unitary if each reflector is.
        const Dense v = factors.triangle(true, true);
        for (int64_t j = 0; j < tau.rows; ++j) {
            double squares = 0;
            for (int64_t i = j; i < v.rows; ++i) squares += norm(v(i, j));
            check_small(
                {1, 1, [&](auto, auto) { return norm(tau(j)) * squares - 2 * tau(j).real(); }}, 4);
        }
        check_near(reflected(factors, tau, factors.triangle(false)), a_);
    }

    Dense by_q(const Dense &c, bool by_adjoint = false) const {
        return reflected(a_, given_.at("tau"), c, by_adjoint);
    }

    void check_product_with_q() const {
        const int64_t trans = flags_["trans"];
        const Dense &given = given_.at("b");
        const Dense c = trans == BLASGPU_TRANS ? given.conjugated() : given;
        const bool is_adjoint = trans != BLASGPU_NO_TRANS;
        const Dense product = flags_["side"] == BLASGPU_LEFT
                                  ? by_q(c, is_adjoint)
                                  : by_q(c.adjoint(), !is_adjoint).adjoint();
        check_near(found_.at("b"), trans == BLASGPU_TRANS ? product.conjugated() : product);
    }

    void check_least_squares() const {
        const Dense a = a_.op(flags_["trans"]);
        const int64_t width = given_.at("b").cols;
        const Dense b = given_.at("b").corner(a.rows, width);
        const Dense x = found_.at("b").corner(a.cols, width);
        if (a.norm() == 0) return CHECK(x.norm() == 0);
        if (a.rows < a.cols) return check_small(x - given_.at("x"), 4 * x.norm());
        check_small(a.adjoint() * (a * x - b), a.norm() * (a.norm() * x.norm() + b.norm()));
    }

    const Solver &solver_;
    const Flags flags_;
    const SolverItem &given_, &found_;
    const Dense &a_;
    const int64_t info_;
};

} // namespace

void check_item(const Solver &solver, const NamedArguments &arguments, const SolverItem &given,
                const SolverItem &found) {
    Judge(solver, arguments, given, found).check();
}

SolverItem draw_item(const Solver &solver, const NamedArguments &arguments, Random &random,
                     bool is_degenerate) {
    const Flags flags{arguments};
    const bool is_complex = has_two_parts(solver.type);
    const auto part = [&] { return random.between(-1000, 1000) / 1024.0; };
    const auto drawn = [&](std::pair<int64_t, int64_t> shape, double factor = 1) {
        return Dense(shape.first, shape.second, [&](auto, auto) {
            return rounded_to(solver.type, factor * Value{part(), is_complex ? part() : 0});
        });
    };
    const auto [m, n] = solver.shape_of("a", arguments);
    const int64_t steps = std::min(m, n);
    // Apart from those that need pivoting, the matrices are well conditioned.
    const bool is_wild = solver.is({"getrf", "gesv", "solve", "geqrf"});
    Dense a = drawn({m, n}, is_wild ? 1 : 0.5 / std::sqrt(double(std::max<int64_t>({m, n, 1}))));
    for (int64_t i = 0; i < steps && !is_wild; ++i)
        a(i, i) = 2.0 + Value{part() / 2, is_complex && !solver.is({"potrs"}) ? part() : 0};

    Dense info(1, 1);
    const int64_t bad = steps ? random.below(int(steps)) : 0;
    if (is_degenerate && steps && !flags.is_unit() && (solver.can_fail() || solver.is({"geqrf"}))) {
        if (solver.is({"gels"}) && random.one_in(4)) a = Dense(m, n);
        for (int64_t i = 0; i < m; ++i) a(i, bad) = 0;
        if (solver.is({"potrf", "posv"})) a(bad, bad) = random.pick<double>({0, -1, NAN});
        for (int64_t j = 0; j < n && solver.is({"gels"}); ++j) a(bad, j) = 0;
        if (solver.can_fail() && (a.norm() > 0 || !solver.is({"gels"}))) info(0) = double(bad + 1);
    }
    if (solver.is({"gels"}) && flags["nrhs"] == 0) info(0) = 0; // LAPACK returns at once
    SolverItem item{{"a", a}, {"info", info}};
    if (solver.takes("b")) item.emplace("b", drawn(solver.shape_of("b", arguments)));
    if (solver.is({"gels"}) && a.op(flags["trans"]).rows < std::max(m, n)) {
        // The solution with the least norm is the one among the combinations of the rows.
        const Dense wide = a.op(flags["trans"]);
        const Dense x = wide.adjoint() * drawn({wide.rows, flags["nrhs"]});
        item.emplace("x", x), item.at("b") = (wide * x).corner(x.rows, x.cols);
    }
    if (solver.takes("ipiv") && !solver.writes("ipiv"))
        item.emplace("ipiv",
                     Dense(n, 1, [&](int i, auto) { return random.between(i + 1, int(steps)); }));
    if (solver.takes("tau") && !solver.writes("tau"))
        item.emplace("tau", Dense(flags["k"], 1, [&, m = m](int64_t j, auto) -> Value {
                         double squares = 1;
                         for (int64_t i = j + 1; i < m; ++i) squares += norm(a(i, j));
                         if (is_degenerate && random.one_in(3)) return 0;
                         return (1.0 + std::polar(1.0, is_complex ? part() : 0)) / squares;
                     }));
    return item;
}
