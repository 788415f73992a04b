#include "base/progress.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace blasgpu {
namespace {

// A report with no news still lets the caller stop the call, but need not come more often.
constexpr double kRepeatSeconds = 0.02;
// Only a finished call reports 1.
constexpr double kAlmostDone = 0.999;

} // namespace

Progress::Progress(Observer &observer) : observer_(observer) {
    if (observer_.callback) last_report_ = Clock::now();
}

void Progress::report(double share) {
    if (!observer_.callback) return;
    const double overall = (round_ + part_.from + share * (part_.to - part_.from)) / rounds_;
    const double done = std::max(reported_, std::min(overall, kAlmostDone));
    const double waited = std::chrono::duration<double>(Clock::now() - last_report_).count();
    if (waited < observer_.interval || (done == reported_ && waited < kRepeatSeconds)) return;
    if (asks_to_stop(done))
        fail(BLASGPU_ERROR_INTERRUPTED, "interrupted by the progress callback at ", int(100 * done),
             "%");
}

void Progress::finish() {
    if (reported_ >= 0) asks_to_stop(1);
}

bool Progress::asks_to_stop(double done) {
    struct Calling {
        bool &flag;
        ~Calling() { flag = false; }
    } calling{observer_.is_being_called = true};
    const int answer = observer_.callback(done, observer_.user_data);
    reported_ = done;
    last_report_ = Clock::now();
    return answer != 0;
}

} // namespace blasgpu
