// The core's calls to the operating system. Another system needs twins of the linux*.cpp files.
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/error.hpp"
#include "os/files.hpp"
#include "os/gpus.hpp"
#include "os/pages.hpp"
#include "os/threads.hpp"

namespace blasgpu::os {
namespace {

// The whole numbers that a file starts with. Each that is missing is 0.
std::array<long, 2> leading_numbers(const char *path) {
    std::array<long, 2> numbers{};
    if (std::FILE *file = std::fopen(path, "re")) {
        if (std::fscanf(file, "%li %li", &numbers[0], &numbers[1]) < 1) numbers = {};
        std::fclose(file);
    }
    return numbers;
}

} // namespace

// ---- files.hpp ----

std::string configuration_folder() {
    const char *named = std::getenv("XDG_CONFIG_HOME"), *home = std::getenv("HOME");
    if (named && named[0] == '/') return named;
    return home && home[0] == '/' ? home + std::string("/.config") : "";
}

FileContents read_file(const std::string &path, size_t most_bytes) {
    const auto failure = [](int code) {
        return FileContents{"", std::generic_category().message(code),
                            code == ENOENT || code == ENOTDIR};
    };
    // Opening a pipe would otherwise wait for a writer.
    const struct File {
        int descriptor;
        ~File() {
            if (descriptor >= 0) close(descriptor);
        }
    } file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};
    struct stat status;
    if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0) return failure(errno);
    if (!S_ISREG(status.st_mode)) return {"", "it is not a regular file"};
    if (size_t(status.st_size) > most_bytes)
        return {"", concat("it has more than ", most_bytes, " bytes")};
    std::string bytes(status.st_size, '\0');
    const ssize_t count = read(file.descriptor, bytes.data(), bytes.size());
    return count < 0 ? failure(errno) : FileContents{bytes.substr(0, count), ""};
}

// ---- gpus.hpp ----

namespace {

constexpr double kPayloadShare = 0.86;
// Virtual machines report links below this for ports that they only emulate.
constexpr double kLeastCredibleRate = 2e9;

// The most that it can do, because an idle link slows down to save power.
std::optional<double> port_rate(const std::string &folder) {
    const double gigatransfers = leading_numbers((folder + "/max_link_speed").c_str())[0];
    const long lanes = leading_numbers((folder + "/max_link_width").c_str())[0];
    const double rate = gigatransfers * 1e9 * lanes / 8 * kPayloadShare;
    if (rate < kLeastCredibleRate || lanes > 32) return std::nullopt;
    return rate;
}

} // namespace

bool are_gpus_hidden() {
    const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return visible && (visible[0] == '\0' || visible[0] == '-');
}

bool has_nvidia_card() {
    constexpr long nvidia = 0x10de, display_class = 0x03;
    DIR *devices = opendir("/sys/bus/pci/devices");
    if (!devices) return false;
    bool found = false;
    while (const dirent *entry = found ? nullptr : readdir(devices)) {
        const auto read = [&](const char *name) {
            char path[PATH_MAX];
            std::snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/%s", entry->d_name, name);
            return leading_numbers(path)[0];
        };
        found = read("vendor") == nvidia && read("class") >> 16 == display_class;
    }
    closedir(devices);
    return found;
}

bool may_have_opencl_gpu() {
    for (const char *node : {"/dev/dri", "/dev/kfd", "/dev/mali0"})
        if (access(node, F_OK) == 0) return true;
    if (are_gpus_hidden()) return false;
    return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; // Linux, or WSL
}

std::optional<double> pcie_rate(int domain, int bus, int device) {
    char folder[64];
    std::snprintf(folder, sizeof folder, "/sys/bus/pci/devices/%04x:%02x:%02x.0", domain, bus,
                  device);
    const auto own = port_rate(folder), slot = port_rate(folder + std::string("/.."));
    return own && slot ? std::min(own, slot) : own;
}

// ---- pages.hpp ----

namespace {

// MADV_POPULATE_WRITE, from Linux 5.14. Older headers lack the name.
constexpr int kPopulateWrite = 23;

uintptr_t page_bytes() { return uintptr_t(sysconf(_SC_PAGESIZE)); }
void *pointer_to(uintptr_t address) { return reinterpret_cast<void *>(address); }
uintptr_t align_up(uintptr_t address, uintptr_t unit) { return (address + unit - 1) / unit * unit; }

AddressRange whole_pages_in(AddressRange range) {
    return {align_up(range.begin, page_bytes()), range.end / page_bytes() * page_bytes()};
}

bool advise(AddressRange range, int advice) {
    const auto [begin, end] = whole_pages_in(range);
    return begin >= end || madvise(pointer_to(begin), end - begin, advice) == 0;
}

} // namespace

void *map_pages(size_t bytes) {
    // A huge page must be aligned, so map more than is needed and give the ends back.
    const size_t alignment = bytes >= kHugePageBytes ? kHugePageBytes : page_bytes();
    const size_t kept = align_up(bytes, page_bytes()), mapped = kept + alignment;
    void *memory = bytes > PTRDIFF_MAX ? MAP_FAILED
                                       : mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of host memory for ", bytes, " bytes");
    const uintptr_t start = reinterpret_cast<uintptr_t>(memory), begin = align_up(start, alignment);
    if (begin > start) munmap(memory, begin - start);
    munmap(pointer_to(begin + kept), start + mapped - (begin + kept));
    prefer_huge_pages({begin, begin + kept});
    return pointer_to(begin);
}

void unmap_pages(void *memory, size_t bytes) { munmap(memory, bytes); }

void hide_from_forks(void *memory, size_t bytes) { madvise(memory, bytes, MADV_DONTFORK); }

size_t available_memory() {
    std::FILE *file = std::fopen("/proc/meminfo", "re");
    if (!file) return SIZE_MAX;
    size_t kibibytes = SIZE_MAX / 1024;
    for (char line[256]; std::fgets(line, sizeof line, file);)
        if (std::sscanf(line, "MemAvailable: %zu", &kibibytes) == 1) break;
    std::fclose(file);
    return kibibytes * 1024;
}

bool seems_resident(AddressRange range) {
    // Not the ends, which an allocator's own notes may have brought in.
    for (const int eighths : {1, 4, 7}) {
        const uintptr_t sample = range.begin + (range.end - range.begin) / 8 * eighths;
        unsigned char state = 0;
        if (mincore(pointer_to(sample / page_bytes() * page_bytes()), 1, &state) == 0 &&
            !(state & 1))
            return false;
    }
    return true;
}

void prefer_huge_pages(AddressRange range) { advise(range, MADV_HUGEPAGE); }

void fault_in_for_writing(AddressRange range) {
    if (advise(range, kPopulateWrite)) return;
    const auto [begin, end] = whole_pages_in(range);
    for (uintptr_t page = begin; page < end; page += page_bytes())
        __atomic_fetch_add(static_cast<volatile char *>(pointer_to(page)), 0, __ATOMIC_RELAXED);
}

// ---- threads.hpp ----

namespace {

using Mask = cpu_set_t[CoreSet().size() / CPU_SETSIZE];

int quota_in_cores() {
    auto [quota, period] = leading_numbers("/sys/fs/cgroup/cpu.max");
    if (period == 0) {
        quota = leading_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")[0];
        period = leading_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us")[0];
    }
    return quota > 0 && period > 0 ? int(std::clamp<long>(quota / period, 1, INT_MAX)) : INT_MAX;
}

class SignalsBlocked {
public:
    SignalsBlocked() {
        sigset_t blocked;
        sigfillset(&blocked);
        // A fault must still reach the host program's crash handler.
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &previous_);
    }
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_;
};

} // namespace

CoreSet allowed_cores() {
    Mask mask;
    if (sched_getaffinity(0, sizeof mask, mask) != 0) return CoreSet(1);
    CoreSet cores;
    for (int core = 0, left = CPU_COUNT_S(sizeof mask, mask); left > 0; ++core) {
        cores[core] = CPU_ISSET_S(core, sizeof mask, mask);
        left -= cores[core];
    }
    return cores;
}

int usable_cores(const CoreSet &allowed) {
    static const int quota = quota_in_cores();
    return std::min(int(allowed.count()), quota);
}

std::thread start_quiet_thread(const char *name, std::function<void()> body) {
    const SignalsBlocked inherited;
    std::thread thread(std::move(body));
    pthread_setname_np(thread.native_handle(), name);
    return thread;
}

void confine(std::thread &thread, const CoreSet &cores) {
    Mask mask = {};
    for (size_t core = 0, left = cores.count(); left > 0; left -= cores[core++])
        if (cores[core]) CPU_SET_S(core, sizeof mask, mask);
    pthread_setaffinity_np(thread.native_handle(), sizeof mask, mask);
}

int current_core() { return std::clamp(sched_getcpu(), 0, int(CoreSet().size()) - 1); }

void move_to_core(int core) {
    Mask allowed, only = {};
    if (core == current_core() || sched_getaffinity(0, sizeof allowed, allowed) != 0) return;
    CPU_SET_S(core, sizeof only, only);
    if (CPU_ISSET_S(core, sizeof allowed, allowed) && sched_setaffinity(0, sizeof only, only) == 0)
        sched_setaffinity(0, sizeof allowed, allowed);
}

void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void call_in_forked_children(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

void call_around_forks(void (*before)(), void (*in_parent)(), void (*in_child)()) {
    pthread_atfork(before, in_parent, in_child);
}

static std::atomic<void (*)()> last_exit_handler{nullptr};

// glibc ends libraries that do not depend on each other in the order in which it loaded them.
__attribute__((destructor)) static void run_last_exit_handler() {
    if (const auto handler = last_exit_handler.load()) handler();
}

void call_before_later_libraries_end(void (*handler)()) { last_exit_handler = handler; }

} // namespace blasgpu::os
