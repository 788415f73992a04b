#include "support/solver_call.hpp"

#include <algorithm>
#include <utility>

#include "gpu/memory.hpp"
#include "support/hiding.hpp"

SolverCall::SolverCall(const Solver &solver, Random &random, const SolverWishes &wishes)
    : solver_(solver), description_(solver.name) {
    draw_numbers(random, wishes);
    trying = description_;
    for (const char *name : {"a", "b", "tau", "ipiv", "info"})
        if (solver.takes(name)) allocate(name, random, wishes);
    if (wishes.output_overlaps_input) let_output_overlap_input();
    for (const auto &[name, x] : arrays_) {
        arguments_[name].pointer = x.pointer();
        arguments_["ld" + name] = {value("layout") == BLASGPU_ROW_MAJOR ? x.down : x.along};
        arguments_["stride" + name] = {x.stride};
    }

    for (int64_t index = 0; index < value("count"); ++index) {
        const bool is_degenerate = wishes.is_degenerate && (index == 0 || random.one_in(2));
        given_.push_back(draw_item(solver, arguments_, random, is_degenerate));
        // A shared matrix is the last that is drawn.
        if (arrays_.at("a").stride == 0)
            for (SolverItem &earlier : given_) earlier.at("info") = given_.back().at("info");
        // The inputs come last, so that they stay as drawn where an output shares their memory.
        for (const char *name : {"b", "a", "tau", "ipiv"}) {
            if (!given_.back().count(name)) continue;
            const Operand x = arrays_.at(name).items(index, 1);
            Dense &values = given_.back().at(name);
            const bool has_odd_pivot = is_degenerate && x.type == BLASGPU_TYPE_I64 && x.rows > 0 &&
                                       simulated::is_device_address(x.pointer());
            if (has_odd_pivot) values(random.below(int(x.rows))) = random.pick({0.0, -3.0, 1e12});
            x.for_each([&](int64_t row, int64_t col) {
                const bool is_only_written = solver_.is({"orgqr"}) && col >= value("k");
                if (is_referenced(name, row, col) && !is_only_written)
                    x.set(row, col, values(row, col));
            });
        }
    }
    for (int64_t index = 0; index < value("count"); ++index)
        for (const auto &[name, values] : item(index))
            if (name != "info") given_[index].insert_or_assign(name, values);
    for (const auto &[name, x] : arrays_) {
        const auto [begin, bytes] = x.array->with_guard_cells();
        contents_[name].assign(begin, begin + bytes);
    }
}

void SolverCall::draw_numbers(Random &random, const SolverWishes &wishes) {
    const auto draw = [&](const char *name, int least, int most) {
        if (!solver_.takes(name)) return;
        const int64_t drawn =
            wishes.arguments.count(name) ? wishes.arguments.at(name) : random.between(least, most);
        arguments_[name] = {drawn};
        description_ += std::string(" ") + name + "=" + std::to_string(drawn);
    };
    draw("layout", BLASGPU_ROW_MAJOR, BLASGPU_COL_MAJOR);
    draw("side", BLASGPU_LEFT, BLASGPU_RIGHT);
    draw("uplo", BLASGPU_UPPER, BLASGPU_LOWER);
    draw("trans", BLASGPU_NO_TRANS, BLASGPU_CONJ_TRANS);
    draw("diag", BLASGPU_NON_UNIT, BLASGPU_UNIT);
    const int least = wishes.least_size, most = wishes.most_size;
    draw("m", least, most);
    const int most_cols = solver_.is({"orgqr"}) ? std::min(most, int(value("m"))) : most;
    draw("n", std::min(least, most_cols), most_cols);
    if (solver_.takes("k")) {
        const bool is_up_to_m = solver_.takes("side") && value("side") == BLASGPU_LEFT;
        const int most_k = int(value(is_up_to_m ? "m" : "n"));
        draw("k", random.one_in(2) ? most_k : std::min(most_k, int(solver_.takes("side"))), most_k);
    }
    const int most_width = wishes.output_overlaps_input ? int(value("n")) : random.pick({3, 6, 20});
    draw("nrhs", std::min(least, 1), most_width);
    arguments_["count"] = {1};
    draw("count", std::min(least, 1), 4);
}

void SolverCall::allocate(const std::string &name, Random &random, const SolverWishes &wishes) {
    const bool is_matrix = name == "a" || name == "b", is_info = name == "info";
    Storage storage;
    storage.where = wishes.place_of.count(name)
                        ? wishes.place_of.at(name)
                        : wishes.places[random.below(int(wishes.places.size()))];
    storage.type = is_matrix || name == "tau" ? solver_.type : BLASGPU_TYPE_I64;
    storage.row_major = is_matrix && value("layout") == BLASGPU_ROW_MAJOR;
    storage.padding = is_matrix ? random.pick({0, 0, 1, 5}) : 0;
    storage.offset = wishes.is_misaligned ? int(width_of(part_of(storage.type))) : 0;
    storage.gap = is_info ? 0 : random.pick({0, 0, 1, 7});
    const bool may_be_shared = !solver_.writes(name) && !wishes.output_overlaps_input;
    storage.item_sign = is_info ? 1 : random.pick({1, 1, 1, -1, may_be_shared ? 0 : 1});
    const auto [rows, cols] =
        is_info ? std::pair<int64_t, int64_t>(1, 1) : solver_.shape_of(name, arguments_);
    const Operand x(rows, cols, storage, std::max<int64_t>(value("count"), 1));
    x.poison();
    arrays_.emplace(name, x);
    description_ += " " + name + " in " + std::to_string(int(storage.where));
}

void SolverCall::let_output_overlap_input() {
    if (bytes_of("a") == 0) return;
    if (solver_.is({"getri"}) && value("count") == 1)
        arrays_.at("info") = arrays_.at("ipiv").block(0, 0, 1, 1);
    if (solver_.is({"orgqr"})) {
        // A column that holds no reflector is only written.
        const Operand &a = arrays_.at("a");
        if (value("layout") == BLASGPU_COL_MAJOR && value("k") < a.cols)
            arrays_.at("tau") = a.block(0, a.cols - 1, value("k"), 1);
    }
    if (solver_.writes("a")) return;
    const Operand &a = arrays_.at("a"), &b = arrays_.at("b");
    if (b.rows <= a.rows && b.cols <= a.cols) arrays_.at("b") = a.block(0, 0, b.rows, b.cols);
}

bool SolverCall::is_referenced(const std::string &name, int64_t row, int64_t col) const {
    if (name != "a" || !solver_.takes("uplo")) return true;
    if (row == col) return !solver_.takes("diag") || value("diag") != BLASGPU_UNIT;
    return (row > col) == (value("uplo") == BLASGPU_LOWER);
}

template <class Visit>
void SolverCall::for_each_referenced(const std::string &name, Visit visit) const {
    const Operand &x = arrays_.at(name);
    if (value("count") == 0) return;
    x.for_each([&](int64_t row, int64_t col) {
        if (is_referenced(name, row, col % x.cols)) visit(x.at(row, col), width_of(x.type));
    });
}

SolverItem SolverCall::item(int64_t index) const {
    SolverItem values;
    for (const auto &[name, all] : arrays_) {
        const Operand x = all.items(index, 1);
        values.emplace(name, Dense(x.rows, x.cols, [&](auto i, auto j) { return x.get(i, j); }));
    }
    return values;
}

void SolverCall::refill() {
    for (const auto &[name, x] : arrays_)
        std::copy(contents_.at(name).begin(), contents_.at(name).end(),
                  x.array->with_guard_cells().first);
}

void SolverCall::hide_unreferenced(bool hides) const {
    if (!__asan_poison_memory_region) return;
    for (const auto &[name, x] : arrays_) x.array->set_hidden(hides);
    if (!hides) return;
    for (const auto &[name, x] : arrays_) for_each_referenced(name, __asan_unpoison_memory_region);
}

blasgpu_status SolverCall::attempt(blasgpu_context *context) {
    if (trying.compare(0, description_.size(), description_) != 0) trying = description_;
    for (const auto &[name, x] : arrays_) x.array->remember();

    hide_unreferenced(true);
    simulated::seen = {};
    simulated::fault = fault;
    const blasgpu_status status = solver_.call(context, arguments_);
    fault = std::exchange(simulated::fault, {});
    CHECK(blasgpu_synchronize(context) == BLASGPU_SUCCESS); // for a call on device memory alone
    hide_unreferenced(false);

    const bool changed = status == BLASGPU_SUCCESS || blasgpu_last_error_changed_output();
    if (status != BLASGPU_SUCCESS)
        CHECK(error_has("; the output is partly overwritten") == changed);
    for (const auto &[name, x] : arrays_)
        if (changed && solver_.writes(name))
            for_each_referenced(name, [&, &x = x](const char *address, size_t bytes) {
                x.array->accept_change(address, bytes);
            });
    for (const auto &[name, x] : arrays_) CHECK(x.array->is_as_remembered());
    for (int64_t index = 0; status == BLASGPU_SUCCESS && index < value("count"); ++index)
        check_item(solver_, arguments_, given_[index], item(index));
    return status;
}

size_t SolverCall::bytes_of(const std::string &array) const {
    if (!arrays_.count(array)) return 0;
    const Operand &x = arrays_.at(array);
    return x.rows * x.cols * (x.stride ? x.count : 1) * width_of(x.type);
}
