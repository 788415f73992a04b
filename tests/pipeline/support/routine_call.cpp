#include "support/routine_call.hpp"

#include <algorithm>
#include <utility>

#include "gpu/memory.hpp"
#include "support/hiding.hpp"

const Routine &routine_named(std::string_view name) {
    const auto found = std::find_if(kRoutines.begin(), kRoutines.end(),
                                    [&](const Routine &routine) { return routine.name == name; });
    CHECK(found != kRoutines.end());
    return *found;
}

RoutineCall::RoutineCall(const Routine &routine, Random &random, const Wishes &wishes)
    : routine_(routine), least_size_(wishes.least_size), most_size_(wishes.most_size),
      numbers_(wishes.arguments), description_(routine.name) {
    for (size_t i = 0; i < routine.parameter_count; ++i) draw(routine.parameters[i], random);
    allocate(random, wishes);
    trying = description_;
    // Where they overlap, the inputs need their values.
    for (const bool is_written : {true, false})
        for (const Pointee &x : pointees_)
            if (x.is_written() == is_written) fill(x, random);
    for (Pointee &x : pointees_) x.before.assign(x.first, x.first + x.bytes());

    // A solve is exact if its right-hand side is a product with the same triangle.
    if (routine.kind.substr(0, 5) == "Solve") {
        run_on_cpu(routine_named(std::string(routine.name).replace(3, 1, "m")));
        for (Pointee &x : pointees_) x.before = x.after;
        refill();
    }
    run_on_cpu(routine);
}

int64_t RoutineCall::pass(const std::string &name, int64_t drawn) {
    const int64_t value = numbers_.emplace(name, drawn).first->second;
    description_ += " " + name + "=" + std::to_string(value);
    arguments_.push_back({value});
    return value;
}

bool RoutineCall::has(const char *name, int64_t value) const {
    return numbers_.count(name) && numbers_.at(name) == value;
}

int64_t RoutineCall::size(const Extent &extent) const {
    const char *flag = extent.flag;
    const bool switches = flag && (has(flag, BLASGPU_TRANS) || has(flag, BLASGPU_CONJ_TRANS) ||
                                   has(flag, BLASGPU_RIGHT));
    return numbers_.at(switches ? extent.other : extent.usual);
}

void RoutineCall::draw(const Parameter &parameter, Random &random) {
    const std::string_view role = parameter.role, name = parameter.name;
    const auto pass_between = [&](int least, int most) {
        pass(parameter.name, random.between(least, most));
    };
    if (role == "layout") return pass_between(BLASGPU_ROW_MAJOR, BLASGPU_COL_MAJOR);
    if (role == "side") return pass_between(BLASGPU_LEFT, BLASGPU_RIGHT);
    if (role == "uplo") return pass_between(BLASGPU_UPPER, BLASGPU_LOWER);
    if (role == "diag") return pass_between(BLASGPU_NON_UNIT, BLASGPU_UNIT);
    if (role == "trans_or_conj") return pass_between(BLASGPU_NO_TRANS, BLASGPU_CONJ_NO_TRANS);
    if (role == "trans") {
        if (routine_.kind.substr(0, 4) != "Rank")
            return pass_between(BLASGPU_NO_TRANS, BLASGPU_CONJ_TRANS);
        const auto other = routine_.name[1] == 'h' ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
        return void(pass(parameter.name, random.pick({BLASGPU_NO_TRANS, other})));
    }
    if (role == "size") {
        if (routine_.level < 3 && name[0] == 'k') // a band may be wider than its matrix
            return pass_between(0, random.one_in(3) ? std::min(most_size_ + 2, 150) : 4);
        return pass_between(least_size_, most_size_);
    }

    if (role == "scalar") {
        pass(parameter.name, random.pick({0, 1, 1, -1, 2, 2, -3, -3}));
        if (parameter.count == 0) return;
    } else {
        arguments_.emplace_back();
    }
    Pointee &x = pointees_.emplace_back(Pointee{&parameter, arguments_.size() - 1});
    if (role == "vector") return lay_out_vector(x, random);
    if (role == "matrix") return lay_out_matrix(x, random);
    while (x.length < parameter.count) x.stored.push_back(x.length++);
}

void RoutineCall::lay_out_vector(Pointee &x, Random &random) {
    // Other outputs with an increment of 0 would grow beyond what is exact.
    const bool may_repeat = !x.is_written() || routine_.kind == "Copy" || routine_.kind == "Swap" ||
                            routine_.name.substr(1) == "axpy";
    const int drawn = random.pick({1, 1, 1, 2, -1, -3, routine_.level == 1 && may_repeat ? 0 : 3});
    const int64_t step = std::abs(pass(std::string("inc") + x.parameter->name, drawn));
    for (int64_t i = 0; i < size(x.parameter->rows); ++i) x.stored.push_back(i * step);
    x.length = x.stored.empty() ? 0 : x.stored.back() + 1;
}

void RoutineCall::lay_out_matrix(Pointee &x, Random &random) {
    const Parameter &parameter = *x.parameter;
    const bool is_band = parameter.storage == "band", is_packed = parameter.storage == "packed";
    const bool is_general = parameter.structure == "general";
    int64_t length = size(parameter.rows), runs = size(parameter.cols);
    // How far each run reaches before and after the diagonal.
    int64_t before = is_band ? numbers_.at(is_general ? "ku" : "k") : runs;
    int64_t after = is_band ? numbers_.at(is_general ? "kl" : "k") : length;
    if (!is_general) (has("uplo", BLASGPU_LOWER) ? before : after) = 0;
    if (has("layout", BLASGPU_ROW_MAJOR)) std::swap(length, runs), std::swap(before, after);

    const int64_t least_ld = is_band ? before + after + 1 : std::max<int64_t>(length, 1);
    const int64_t ld =
        is_packed ? 0 : pass(std::string("ld") + parameter.name, least_ld + random.pick({0, 0, 3}));
    if (is_band) x.band_length = runs * ld;
    for (int64_t j = 0; j < runs; ++j) {
        for (int64_t i = std::max<int64_t>(j - before, 0); i < length && i <= j + after; ++i) {
            const int64_t offset = is_packed ? x.length : j * ld + (is_band ? before + i - j : i);
            const bool is_diagonal = i == j && parameter.structure == "triangular";
            if (is_diagonal) x.diagonal.push_back(offset);
            if (!is_diagonal || !has("diag", BLASGPU_UNIT)) x.stored.push_back(offset);
            x.length = offset + 1;
        }
    }
}

void RoutineCall::allocate(Random &random, const Wishes &wishes) {
    const auto output = std::find_if(pointees_.rbegin(), pointees_.rend(),
                                     [](const Pointee &x) { return x.is_written(); });
    const auto is_shared = [&](const Pointee &x) {
        if (wishes.scalars_in_device_output) return &x == &*output || x.parameter->role == "scalar";
        return wishes.inputs_overlap_output && (&x == &*output || x.parameter->access == "in");
    };
    const auto any_place = [&] { return wishes.places[random.below(int(wishes.places.size()))]; };
    const auto new_array = [&](int64_t bytes, Where where) {
        description_ += " place " + std::to_string(int(where));
        const auto array = std::make_shared<Array>(where, bytes);
        std::memset(array->begin(), kPoison, bytes);
        return array;
    };
    int64_t shared_bytes = 0;
    for (Pointee &x : pointees_) {
        if (!is_shared(x)) continue;
        x.length = std::max(x.length, x.band_length);
        shared_bytes = std::max(shared_bytes, x.bytes() + 32);
    }
    const auto shared =
        shared_bytes > 0 ? new_array(shared_bytes,
                                     wishes.scalars_in_device_output ? Where::kDevice : any_place())
                         : nullptr;
    for (Pointee &x : pointees_) {
        x.array = is_shared(x) ? shared : new_array(x.bytes(), any_place());
        x.first = x.array->begin();
        const int64_t width = width_of(x.parameter->type);
        if (is_shared(x) && !random.one_in(4))
            x.first += random.between(0, int((shared_bytes - x.bytes()) / width)) * width;
        arguments_[x.position].pointer = x.array->for_library(x.first);
        x.is_copied_whole = is_shared(x) && x.band_length > 0 &&
                            simulated::is_device_address(arguments_[x.position].pointer);
    }
}

void RoutineCall::fill(const Pointee &x, Random &random) const {
    const Parameter &parameter = *x.parameter;
    const bool is_ignored = parameter.role != "scalar" && !routine_.is_fused() &&
                            has(x.is_written() ? "beta" : "alpha", 0);
    if (parameter.access == "out" || is_ignored) return; // so it stays NaN
    const Elements elements = x.at(x.first);
    const auto part = [&] { return random.pick({-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0}); };
    const bool is_complex = has_two_parts(parameter.type);
    if (parameter.role == "scalar") {
        const double real = double(numbers_.at(parameter.name));
        return elements.set(0, 0, {real, !is_complex || real == 0 || real == 1 ? 0 : part()});
    }
    for (const int64_t offset : x.stored)
        elements.set(offset, 0, {part(), is_complex ? part() : 0});
    if (!has("diag", BLASGPU_UNIT))
        for (const int64_t offset : x.diagonal)
            elements.set(offset, 0, random.pick<Value>({1, -2, is_complex ? Value(0, 1) : -1}));
    if (routine_.kind == "RotateScaled" && parameter.role == "values")
        elements.set(0, 0, random.between(-2, 1));
    if (routine_.kind == "Largest" && !x.stored.empty()) // or else it would be among the first
        for (int ties = 0; ties < 2; ++ties)
            elements.set(x.stored[random.below(int(x.stored.size()))], 0, 9);
}

// Each array gets a copy of its own, so that none overlap.
void RoutineCall::run_on_cpu(const Routine &routine) {
    const Context cpu;
    cpu.set("backend", "cpu");
    std::vector<Argument> arguments = arguments_;
    for (Pointee &x : pointees_) {
        x.after = x.before;
        x.after.reserve(1); // for a pointer that is not NULL
        arguments[x.position].pointer = x.after.data();
    }
    CHECK(routine.call(cpu, arguments.data()) == BLASGPU_SUCCESS && cpu.path_has("cpu"));
}

void RoutineCall::refill() {
    for (const Pointee &x : pointees_) std::copy(x.before.begin(), x.before.end(), x.first);
}

void RoutineCall::hide_unreferenced(bool hides) const {
    if (!__asan_poison_memory_region) return;
    for (const Pointee &x : pointees_) x.array->set_hidden(hides);
    if (!hides) return;
    for (const Pointee &x : pointees_) {
        const int64_t width = width_of(x.parameter->type);
        const auto show = [&](const std::vector<int64_t> &offsets) {
            for (const int64_t offset : offsets)
                __asan_unpoison_memory_region(x.first + offset * width, width);
        };
        show(x.stored);
        if (x.is_copied_whole) __asan_unpoison_memory_region(x.first, x.bytes());
        // There, a unit diagonal is copied with its neighbours. Its NaN shows if it is used.
        if (x.parameter->storage != "dense") show(x.diagonal);
    }
}

blasgpu_status RoutineCall::attempt(blasgpu_context *context) {
    if (trying.compare(0, description_.size(), description_) != 0)
        trying = description_ + ", " + trying;
    for (const Pointee &x : pointees_) x.array->remember();

    hide_unreferenced(true);
    simulated::seen = {};
    simulated::fault = fault;
    const blasgpu_status status = routine_.call(context, arguments_.data());
    fault = std::exchange(simulated::fault, {});
    CHECK(blasgpu_synchronize(context) == BLASGPU_SUCCESS); // for a call on device memory alone
    hide_unreferenced(false);

    const bool changed = status == BLASGPU_SUCCESS || blasgpu_last_error_changed_output();
    if (status != BLASGPU_SUCCESS)
        CHECK(error_has("; the output is partly overwritten") == changed);
    const double tolerance = routine_.name_has("nrm2") ? 1e-6 : 0;
    for (Pointee &x : pointees_) {
        if (!changed || !x.is_written()) continue;
        const Elements found = x.at(x.first), wanted = x.at(x.after.data());
        const int64_t width = width_of(found.type);
        for (const int64_t offset : x.stored) {
            // A quick return may leave a NaN.
            if (status == BLASGPU_SUCCESS &&
                std::memcmp(found.at(offset, 0), wanted.at(offset, 0), width) != 0)
                CHECK(std::abs(found.get(offset, 0) - wanted.get(offset, 0)) <=
                      tolerance * std::abs(wanted.get(offset, 0)));
            x.array->accept_change(found.at(offset, 0), width);
        }
    }
    for (const Pointee &x : pointees_) CHECK(x.array->is_as_remembered());
    return status;
}

size_t RoutineCall::stored_bytes(std::string_view array) const {
    const auto x = std::find_if(pointees_.begin(), pointees_.end(),
                                [&](const Pointee &x) { return x.parameter->name == array; });
    CHECK(x != pointees_.end());
    return x->stored.size() * width_of(x->parameter->type);
}
