// Reports of progress, and calls that they stop.
#include <algorithm>
#include <chrono>
#include <thread>

#include "support/product.hpp"
#include "support/routine_call.hpp"

namespace {

using Clock = std::chrono::steady_clock;

struct Listener {
    size_t stop_at = SIZE_MAX;
    std::vector<double> shares;
    std::vector<Clock::time_point> times;
    const std::thread::id caller = std::this_thread::get_id();

    void listen(blasgpu_context *context, double interval) {
        const auto hear = [](double done, void *data) {
            Listener &self = *static_cast<Listener *>(data);
            CHECK(std::this_thread::get_id() == self.caller);
            self.shares.push_back(done);
            self.times.push_back(Clock::now());
            return int(self.shares.size() > self.stop_at);
        };
        CHECK(blasgpu_set_progress(context, hear, this, interval) == BLASGPU_SUCCESS);
    }
};

template <class Call>
void stop_at_every_report(const Context &context, Call call) {
    int unchanged = 0, overwritten = 0;
    for (size_t report = 0;; ++report) {
        trying = "report " + std::to_string(report);
        ++gpu.order;
        Listener listener;
        listener.stop_at = report;
        listener.listen(context, 0);
        call.refill();
        const blasgpu_status status = call.attempt(context);
        CHECK(std::is_sorted(listener.shares.begin(), listener.shares.end()));
        CHECK(listener.shares.front() >= 0);
        if (status == BLASGPU_SUCCESS) {
            // Only the last report, which cannot stop it, may have asked to.
            CHECK(listener.shares.size() <= report + 1 && listener.shares.back() == 1);
            if (overwritten > 0 || report > 200) break;
            continue;
        }
        CHECK(status == BLASGPU_ERROR_INTERRUPTED && error_has("interrupted"));
        CHECK(listener.shares.size() == report + 1 && listener.shares.back() < 1);
        ++(blasgpu_last_error_changed_output() ? overwritten : unchanged);
    }
    CHECK(unchanged > 0 && overwritten > 0);
}

} // namespace

THREADED_CASE(a_call_can_be_stopped_at_every_report) {
    simulated::pretend_cores(2);
    for (const size_t limit : {1 << 20, 3000}) {
        const Context context;
        context.set("memory_limit", limit);
        for (const Where where : {Where::kPageable, Where::kPinned, Where::kDevice})
            stop_at_every_report(context, Product({16, 32, 24}, {}, {}, {where}));
    }
}

// Queued work cannot be called back, so the caller would have to wait for it.
CASE(little_work_is_queued_ahead_of_a_stop) {
    gpu.order = simulated::kPaceMixes - 1; // every lane is starved
    const Context context;
    context.set("memory_limit", 3000);
    Product product({40, 40, 40}, {Where::kPinned}, {Where::kPinned}, {Where::kPinned});
    product.run(context);
    const int all = seen.launches;
    Listener listener;
    listener.stop_at = 1;
    listener.listen(context, 0);
    CHECK(product.attempt(context) == BLASGPU_ERROR_INTERRUPTED);
    CHECK(all > 100 && seen.launches < all * listener.shares.back() + 40);
}

CASE(stopping_an_overlap_that_waits_on_the_host_changes_nothing) {
    const Context context;
    context.set("memory_limit", 2600);
    const Operand x(28, 28);
    Product product(x, x, x, x);
    Listener listener;
    listener.stop_at = 10;
    listener.listen(context, 0);
    CHECK(product.attempt(context) == BLASGPU_ERROR_INTERRUPTED);
    CHECK(seen.products == 2 && seen.downloaded > 0 && !blasgpu_last_error_changed_output());
}

CASE(a_call_on_the_cpu_can_be_stopped) {
    const Context context;
    context.set("backend", "cpu");
    // An operand that must be converted is cut in blocks.
    const Storage repeated{Where::kPageable, BLASGPU_TYPE_I8, false, 1, 0, 0};
    stop_at_every_report(context, Product({2100, 1, 2100}, repeated));
}

CASE(a_batch_can_be_stopped_between_groups) {
    const Context context;
    context.set("memory_limit", 4000);
    stop_at_every_report(context, Product({4, 4, 4, 50}));
    context.set("backend", "cpu");
    stop_at_every_report(context, Product({4, 4, 4, 3000}));
}

CASE(reports_follow_the_work_and_keep_their_interval) {
    const Context context;
    // A lone thread and an eager GPU finish each step as it is added, so none is ever waited for.
    context.set("threads", 1);
    context.set("memory_limit", 3000);
    Product product({40, 40, 40});
    Listener eager;
    eager.listen(context, 0);
    product.run(context);
    CHECK(eager.shares.back() == 1 && std::count(eager.shares.begin(), eager.shares.end(), 1) == 1);
    for (size_t i = 1; i < eager.shares.size(); ++i)
        CHECK(eager.shares[i] - eager.shares[i - 1] < 0.25);

    constexpr std::chrono::microseconds interval{200};
    Listener patient;
    patient.listen(context, std::chrono::duration<double>(interval).count());
    patient.times.push_back(Clock::now());
    Product({60, 60, 60}).run(context);
    CHECK(patient.times.size() > 3);
    for (size_t i = 1; i + 1 < patient.times.size(); ++i)
        CHECK(patient.times[i] - patient.times[i - 1] >= interval);

    Listener absent;
    absent.listen(context, 1e6);
    product.run(context);
    absent.listen(context, 0);
    CHECK(blasgpu_set_progress(context, nullptr, nullptr, 0) == BLASGPU_SUCCESS);
    product.run(context);
    CHECK(absent.shares.empty());
}

THREADED_CASE(a_callback_may_use_any_context_but_its_own) {
    const Context context;
    static int reports = 0;
    const auto meddle = [](double, void *data) {
        ++reports;
        blasgpu_context *own = static_cast<blasgpu_context *>(data);
        CHECK(blasgpu_release_workspace(own) == BLASGPU_ERROR_INVALID_ARGUMENT);
        CHECK(blasgpu_context_destroy(own) == BLASGPU_ERROR_INVALID_ARGUMENT);
        CHECK(error_has("callback"));
        const Context other;
        Product({10, 10, 10}).run(other);
        CHECK(blasgpu_release_workspace(other) == BLASGPU_SUCCESS);
        return 0;
    };
    CHECK(blasgpu_set_progress(context, meddle, context, 0) == BLASGPU_SUCCESS);
    Product({16, 32, 24}).run(context);
    CHECK(reports > 2);
}

CASE(a_routine_can_be_stopped_between_panels_and_halves) {
    gpu.grain.chunk_bytes = gpu.grain.piece_bytes = 4096;
    Random random(1);
    const Context context;
    context.set("threads", 1);
    Wishes wishes{0, 0, {Where::kPageable}, {{"side", BLASGPU_LEFT}, {"m", 6}, {"n", 100}}};
    wishes.arguments.insert({{"alpha", 2}, {"incx", 1}, {"incy", 1}});
    stop_at_every_report(context, RoutineCall(routine_named("dtrsm"), random, wishes));
    context.set("memory_limit", 18 << 10);
    stop_at_every_report(context, RoutineCall(routine_named("zhpr2"), random, wishes));
    wishes.arguments["n"] = 3000;
    stop_at_every_report(context, RoutineCall(routine_named("zswap"), random, wishes));
}

CASE(reports_of_a_streamed_routine_rise_to_1) {
    gpu.grain.chunk_bytes = gpu.grain.piece_bytes = 4096;
    gpu.grain.tile_unit = gpu.grain.depth_unit = 8;
    Random random(2);
    const Context context;
    context.set("threads", 1);
    context.set("memory_limit", 18 << 10);
    for (const char *name : {"dznrm2", "zgemv", "zhpmv", "ztrsv", "zhemm", "zher2k", "ztrsm"}) {
        const Routine &routine = routine_named(name);
        const int size = routine.level == 1 ? 20000 : routine.level == 2 ? 128 : 64;
        Listener listener;
        listener.listen(context, 0);
        RoutineCall(routine, random, {size, size, {Where::kPageable}, {{"alpha", 2}, {"incx", 1}}})
            .run(context);
        const std::vector<double> &shares = listener.shares;
        CHECK(shares.front() < 0.1 && shares.back() == 1 && shares[shares.size() - 2] < 1);
        for (size_t i = 1; i < shares.size(); ++i)
            CHECK(shares[i] >= shares[i - 1] && shares[i] - shares[i - 1] < 0.25);
    }
}
