// Any solver, by the rules of its header. Its matrices are often singular, and may hold NaN.
#include "support/solvers.hpp"

#include <algorithm>

#include "fuzz/trial.hpp"
#include "gpu/memory.hpp"

namespace fuzz {
namespace {

class SolverTrial : Trial {
public:
    SolverTrial(Fuzzer &fuzzer, const Solver &solver)
        : Trial(fuzzer), fuzzer_(fuzzer), solver_(solver) {}

    void run() {
        draw_flag("layout", BLASGPU_ROW_MAJOR, BLASGPU_COL_MAJOR);
        draw_flag("side", BLASGPU_LEFT, BLASGPU_RIGHT);
        draw_flag("uplo", BLASGPU_UPPER, BLASGPU_LOWER);
        draw_flag("trans", BLASGPU_NO_TRANS, BLASGPU_CONJ_TRANS);
        draw_flag("diag", BLASGPU_NON_UNIT, BLASGPU_UNIT);
        draw_sizes();
        for (const char *name : {"a", "ipiv", "tau", "b", "info"})
            if (solver_.takes(name)) draw_array(name);
        Trial::run("blasgpu_" + std::string(solver_.name),
                   [&] { return solver_.call(fuzzer_.context, arguments_); });
    }

private:
    int64_t value(const char *name) const { return arguments_.at(name).integer; }
    int64_t pass(const std::string &name, int64_t value) {
        return arguments_[name].integer = noted(name, value);
    }

    void draw_flag(const char *name, int first, int last) {
        if (!solver_.takes(name)) return;
        const int64_t flag = pass(name, fuzzer_.flag(first, last));
        require(flag >= first && flag <= last);
    }

    void draw_size(const char *name, int64_t most) {
        if (!solver_.takes(name)) return;
        const int usual = fuzzer_.between(0, int(std::clamp<int64_t>(most, 0, 40)));
        const int64_t size = pass(name, fuzzer_.number(usual));
        require(size >= 0);
        has_empty_side_ |= size == 0;
    }

    void draw_sizes() {
        const int most = fuzzer_.one_in(10) ? 40 : 8;
        draw_size("m", most);
        draw_size("n", solver_.is({"orgqr"}) ? value("m") : most);
        if (solver_.is({"orgqr"})) require(value("n") <= value("m"));
        if (solver_.takes("k")) {
            const bool is_on_left = solver_.takes("side") && value("side") != BLASGPU_RIGHT;
            const int64_t most_k = value(is_on_left ? "m" : "n");
            draw_size("k", most_k);
            require(value("k") <= most_k);
        }
        draw_size("nrhs", 5);
        arguments_["count"] = {1};
        draw_size("count", 3);
    }

    void draw_array(const std::string &name) {
        const auto capped = [](__int128 x) {
            return int64_t(std::clamp<__int128>(x, 0, INT64_MAX));
        };
        const bool is_info = name == "info", is_integer = is_info || name == "ipiv";
        auto [length, runs] =
            is_info ? std::pair<int64_t, int64_t>(1, 1) : solver_.shape_of(name, arguments_);
        int64_t ld = length;
        if (solver_.takes("ld" + name)) {
            if (value("layout") == BLASGPU_ROW_MAJOR) std::swap(length, runs);
            const int64_t least = std::max<int64_t>(length, 1);
            ld = pass("ld" + name,
                      fuzzer_.number(capped(__int128(least) + fuzzer_.pick({0, 0, 3}))));
            require(ld >= least);
        }
        int64_t stride = 1;
        if (solver_.takes("stride" + name)) {
            const int64_t apart = capped(__int128(ld) * runs + fuzzer_.below(2));
            const int64_t usual =
                fuzzer_.pick({apart, apart, -apart, solver_.writes(name) ? apart : 0});
            stride = pass("stride" + name, fuzzer_.number(usual));
            if (stride != usual) doubt(); // its items may interleave
        }
        const bool may_be_unused = has_empty_side_ || (is_info && !solver_.can_fail());
        const Need need{is_integer ? BLASGPU_TYPE_I64 : solver_.type,
                        {{length, 1}, {runs, ld}, {value("count"), stride}},
                        may_be_unused ? Touched::kPerhaps : Touched::kYes,
                        solver_.writes(name)};
        if (need.is_written && !may_be_unused) require_distinct(need);
        void *pointer = arguments_[name].pointer = array(need);
        // Drawn pivots are often out of range, which only device memory may be.
        if (name == "ipiv" && !need.is_written && !simulated::is_device_address(pointer)) doubt();
    }

    Fuzzer &fuzzer_;
    const Solver &solver_;
    NamedArguments arguments_;
    bool has_empty_side_ = false;
};

} // namespace

void call_solver(Fuzzer &fuzzer) {
    SolverTrial(fuzzer, kSolvers.begin()[fuzzer.below(int(kSolvers.size()))]).run();
}

} // namespace fuzz
