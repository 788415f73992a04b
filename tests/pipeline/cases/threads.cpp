// The workers, and callers in several threads.
#include <dirent.h>
#include <sched.h>

#include <atomic>
#include <fstream>
#include <thread>
#include <utility>

#include "gpu/memory.hpp"
#include "support/product.hpp"
#include "support/routine_call.hpp"

namespace {

std::string line_of(const std::string &thread, const char *file) {
    std::string line;
    std::getline(std::ifstream("/proc/self/task/" + thread + "/" + file), line);
    return line;
}

std::vector<std::string> workers() {
    std::vector<std::string> found;
    DIR *tasks = opendir("/proc/self/task");
    while (const dirent *task = readdir(tasks))
        if (line_of(task->d_name, "comm") == "blasgpu-copy") found.push_back(task->d_name);
    closedir(tasks);
    return found;
}

// A thread takes a moment to fall asleep, or to leave the list after it has been joined.
template <class Condition>
bool comes_true(Condition condition) {
    for (int turn = 0; turn < 2000 && !condition(); ++turn)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return condition();
}

void check_workers_after_a_call(const Context &context, size_t count) {
    Product({30, 30, 30}).run(context);
    CHECK(comes_true([&] { return workers().size() == count; }));
}

cpu_set_t mask_of(pid_t thread) {
    cpu_set_t mask;
    CHECK(sched_getaffinity(thread, sizeof mask, &mask) == 0);
    return mask;
}

void in_threads(int count, const std::function<void(int)> &body) {
    std::vector<std::thread> threads;
    for (int index = 0; index < count; ++index) threads.emplace_back(body, index);
    for (std::thread &thread : threads) thread.join();
}

// They share the workers, the pinned chunks and the registry of memory with other callers.
void make_calls(blasgpu_context *context, int seed, int rounds) {
    const auto set = [&](const char *name, const char *value) {
        CHECK(blasgpu_set_option(context, name, value) == BLASGPU_SUCCESS);
    };
    Random random(seed);
    set("backend", "cuda");
    for (int round = 0; round < rounds; ++round) {
        gpu.order = random.below(1000);
        set("threads", random.pick({"1", "2", "3", "4"}));
        if (random.one_in(4)) CHECK(blasgpu_release_workspace(context) == BLASGPU_SUCCESS);
        set("memory_limit", "1M");
        RoutineCall(routine_named(random.pick({"zaxpy", "ddot", "sgemv", "strsm"})), random,
                    {4, 16, {Where::kPageable, Where::kPinned, Where::kDevice}})
            .run(context);
        set("memory_limit", random.pick({"5000", "1M"}));
        Product({random.between(20, 30), random.between(20, 30), 20}).run(context);
        CHECK(std::string(blasgpu_last_kernel(context)).rfind("cuda sgemm", 0) == 0);

        char sent[1000], received[1000];
        std::memset(sent, seed + round, sizeof sent);
        void *memory = nullptr;
        CHECK(blasgpu_malloc_async(context, &memory, sizeof sent, 0) == BLASGPU_SUCCESS);
        CHECK(blasgpu_copy(context, memory, sent, sizeof sent) == BLASGPU_SUCCESS);
        CHECK(blasgpu_copy(context, received, memory, sizeof sent) == BLASGPU_SUCCESS);
        CHECK(blasgpu_free_async(context, memory) == BLASGPU_SUCCESS);
        CHECK(std::memcmp(sent, received, sizeof sent) == 0);
    }
}

} // namespace

THREADED_CASE(workers_number_as_the_setting_and_the_cores_allow) {
    const Context context;
    simulated::pretend_cores(4);
    Product({2, 2, 2}).run(context);
    CHECK(workers().empty());
    context.set("threads", 1);
    check_workers_after_a_call(context, 0);
    context.set("threads", 3);
    check_workers_after_a_call(context, 2);
    context.set("threads", 100);
    check_workers_after_a_call(context, 3);
    context.set("threads", 2);
    check_workers_after_a_call(context, 1);
    simulated::pretend_cores(12);
    context.set("threads", "auto");
    check_workers_after_a_call(context, 11);
}

THREADED_CASE(workers_sleep_when_idle_and_wake_for_the_next_call) {
    const Context context;
    simulated::pretend_cores(3);
    const auto is_asleep = [](const std::string &worker) {
        return line_of(worker, "stat").find(") S ") != std::string::npos;
    };
    // How long it has run, and how often.
    const auto record_of = [](const std::string &worker) { return line_of(worker, "schedstat"); };
    check_workers_after_a_call(context, 2);
    for (const std::string &worker : workers()) {
        std::string record;
        CHECK(comes_true([&] {
            record = record_of(worker);
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            return is_asleep(worker) && record_of(worker) == record;
        }));
        if (record.empty()) skip("the kernel does not say how long a thread has run");
        check_workers_after_a_call(context, 2);
        CHECK(comes_true([&] { return record_of(worker) != record; }));
    }
}

THREADED_CASE(workers_follow_the_affinity_mask) {
    const cpu_set_t all = mask_of(0);
    if (CPU_COUNT(&all) < 2) skip("needs two cores");
    const Context context;
    context.set("threads", 2);

    cpu_set_t one = all;
    for (int core = 0; CPU_COUNT(&one) > 1; ++core) CPU_CLR(core, &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    check_workers_after_a_call(context, 0);

    CHECK(sched_setaffinity(0, sizeof all, &all) == 0);
    check_workers_after_a_call(context, 1);
    cpu_set_t seat = mask_of(std::stoi(workers()[0])), joined;
    CPU_OR(&joined, &seat, &all);
    CHECK(CPU_EQUAL(&joined, &all) && CPU_COUNT(&seat) < CPU_COUNT(&all));
}

THREADED_CASE(workers_get_cores_of_their_own_from_each_new_mask) {
    const Context context;
    context.set("threads", 4);
    for (const int first : {900, 1000}) {
        simulated::pretend_cores(8, first);
        check_workers_after_a_call(context, 3);
        // Two each, and two are left for the caller.
        simulated::Seats expected{};
        std::fill_n(&expected[first], 6, 1);
        CHECK(simulated::seats == expected);
    }
}

THREADED_CASE(a_worker_leaves_the_core_that_the_caller_moves_to) {
    const cpu_set_t all = mask_of(0);
    if (CPU_COUNT(&all) < 2) skip("needs two cores");
    const Context context;
    context.set("threads", 2);
    check_workers_after_a_call(context, 1);
    const pid_t worker = std::stoi(workers()[0]);
    const cpu_set_t first = mask_of(worker);

    // Linux may move the caller on again before the call, so this tries until it has stayed.
    CHECK(comes_true([&] {
        sched_setaffinity(0, sizeof first, &first);
        sched_setaffinity(0, sizeof all, &all);
        check_workers_after_a_call(context, 1);
        cpu_set_t now = mask_of(worker), shared;
        CPU_AND(&shared, &now, &first);
        return CPU_COUNT(&shared) == 0;
    }));
}

THREADED_CASE(sixteen_callers_on_their_own_contexts) {
    simulated::pretend_cores(4);
    in_threads(16, [](int caller) { make_calls(Context(), caller, 5); });
}

THREADED_CASE(sixteen_callers_on_their_default_contexts) {
    simulated::pretend_cores(4);
    in_threads(16, [](int caller) { make_calls(nullptr, caller, 5); });
}

// Those that have their turns wait in their callbacks, for one that has to wait for a turn.
THREADED_CASE(callers_that_stall_hold_up_no_other_for_long) {
    constexpr int stalling = 4;
    static std::atomic<int> begun{0};
    static std::atomic<bool> last_is_done{false};
    in_threads(stalling + 1, [](int caller) {
        const Context context;
        if (caller == stalling) {
            CHECK(comes_true([] { return begun == stalling; }));
            Product({30, 30, 30}).run(context);
            last_is_done = true;
            return;
        }
        const auto stall = [](double done, void *) {
            if (done > 0 && !last_is_done) ++begun, CHECK(comes_true([] { return +last_is_done; }));
            return 0;
        };
        CHECK(blasgpu_set_progress(context, stall, nullptr, 0) == BLASGPU_SUCCESS);
        Product({30, 30, 30}).run(context);
    });
}

// Each dawdles once in the middle of its transfers. A slow machine may let a few turns lapse.
THREADED_CASE(many_callers_take_turns) {
    constexpr int callers = 24;
    static std::atomic<int> ready{0}, dawdling{0}, crowded{0}, in_company{0};
    simulated::pretend_cores(4);
    in_threads(callers, [](int) {
        const Context context;
        const auto dawdle = [](double done, void *has_dawdled) {
            if (seen.transfers == 0 || done == 1 ||
                std::exchange(*static_cast<bool *>(has_dawdled), true))
                return 0;
            const int others = dawdling++;
            in_company += others > 0, crowded += others >= callers / 3;
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
            return --dawdling, 0;
        };
        bool has_dawdled = false;
        CHECK(blasgpu_set_progress(context, dawdle, &has_dawdled, 0) == BLASGPU_SUCCESS);
        Product product({30, 30, 30});
        ++ready, CHECK(comes_true([] { return ready == callers; }));
        product.run(context);
    });
    CHECK(in_company > 0 && crowded == 0);
}

// Each leaves a workspace and queued work behind, while others are in the middle of their calls.
THREADED_CASE(callers_that_come_and_go) {
    simulated::pretend_cores(4);
    in_threads(8, [](int parent) {
        const Context handed_on;
        for (int child = 0; child < 6; ++child)
            in_threads(1, [&](int) {
                make_calls(child % 3 ? nullptr : +handed_on, 6 * parent + child, 1);
            });
    });
    CHECK(simulated::holdings().device_bytes == 0);
    CHECK(blasgpu_release_workspace(Context()) == BLASGPU_SUCCESS);
    CHECK(simulated::holdings().pinned_bytes == 0);
}

THREADED_CASE(many_workers_and_more_pieces_than_their_ring_holds) {
    simulated::pretend_cores(10);
    gpu.grain.chunk_bytes = 16 << 10, gpu.grain.piece_bytes = 8;
    gpu.multiply_add_rate = 1e12;
    const Context context;
    for (const unsigned order : {0, 13, 26}) {
        gpu.order = order;
        Product({80, 80, 80}).run(context);
    }
}
