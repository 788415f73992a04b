#include "cuda/usable.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "cuda/loading.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {
namespace {

struct Trial {
    std::atomic<bool> has_passed{false};
    std::atomic<const std::string *> problem{nullptr}; // never freed, since its text is lent out
};

Trial &trial_of(int device) {
    static auto *all = new Trial[device_count()]; // outlives threads that run at exit
    return all[device];
}

} // namespace

int candidate_device(int wanted) {
    if (why_unavailable()) return kHost;
    if (wanted >= 0) return trial_of(existing_device(wanted)).problem ? kHost : wanted;
    const int current = current_device();
    for (int i = 0; i < device_count(); ++i)
        if (const int device = (current + i) % device_count(); !trial_of(device).problem)
            return device;
    return kHost;
}

const char *why_no_candidate(int wanted) {
    if (const char *problem = why_unavailable()) return problem;
    return trial_of(std::max(wanted, 0)).problem.load()->c_str();
}

bool is_usable(int device) {
    Trial &trial = trial_of(device);
    if (trial.has_passed) return true;
    try {
        const DeviceScope scope(select_device(device));
        load_kernels(device);
        return trial.has_passed = true;
    } catch (const Error &error) {
        // That can pass, and the call has its own ways with it.
        if (error.status == BLASGPU_ERROR_OUT_OF_MEMORY) return true;
        trial.problem = new std::string(error.what());
        return false;
    }
}

} // namespace blasgpu::cuda
