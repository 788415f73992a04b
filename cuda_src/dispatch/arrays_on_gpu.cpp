// Gives the kernel device copies of host arrays, and of inputs that the output would overwrite.
#include "base/convert.hpp"
#include "dispatch/gpu_call.hpp"
#include "dispatch/temporary.hpp"

namespace blasgpu {
namespace {

// A host array without gaps: the array itself, or room for a copy.
class Dense {
public:
    explicit Dense(const Matrix &array)
        : array_(array), room_(array.dense() ? nullptr : new char[array.bytes()]) {}

    void *data() const { return room_ ? room_.get() : array_.data; }
    void load() const {
        if (room_) convert({array_, array_.dense_at(data(), array_.type, kHost)});
    }
    void store() const {
        if (room_) convert({array_.dense_at(data(), array_.type, kHost), array_});
    }

private:
    const Matrix array_;
    const std::unique_ptr<char[]> room_;
};

} // namespace

Outcome run_on_gpu(Context &context, const Placement &placement, const Elementwise &given,
                   Progress &progress) {
    const int device = placement.device;
    Outcome outcome{"map"};
    const auto temporary = [&] { return Temporary(context.gpu, context.settings, device); };
    Temporary alpha = temporary(), beta = temporary();
    Temporary a = temporary(), b = temporary(), d = temporary();
    const auto usable = [&](const Matrix &input, Temporary &room) {
        if (input.empty() || (!input.on_host() && !given.overwrites(input))) return input;
        const Matrix values = without_repeats(input);
        Matrix copy = values.dense_at(nullptr, values.type, device);
        if (input.on_host()) {
            const Dense dense(values);
            dense.load();
            copy.data = room.copy(dense.data(), kHost, values.bytes());
            outcome.traffic.uploaded += values.bytes();
        } else {
            copy.data = room.allocate(values.bytes());
            context.gpu.copy(Copy(values, copy));
        }
        return with_repeats_of(input, copy);
    };

    // Earlier work on the stream may be writing a pinned input.
    const auto is_on_host = [](const Matrix &x) { return !x.empty() && x.on_host(); };
    if (is_on_host(given.a) || is_on_host(given.b) || is_on_host(given.d)) {
        context.gpu.refuse_if_capturing();
        context.gpu.synchronize();
    }
    Elementwise problem = given;
    alpha.protect(problem.alpha, given.d), beta.protect(problem.beta, given.d);
    problem.a = usable(given.a, a), problem.b = usable(given.b, b);
    if (!given.d.on_host()) {
        context.gpu.elementwise(problem);
        if (outcome.traffic.uploaded > 0) context.gpu.synchronize();
        return outcome;
    }

    const Dense result(given.d);
    problem.d = given.d.dense_at(d.allocate(given.d.bytes()), given.d.type, device);
    context.gpu.elementwise(problem);
    progress.output_changed = true;
    context.gpu.copy(context.settings, result.data(), kHost, problem.d.data, device,
                     given.d.bytes());
    result.store();
    outcome.traffic.downloaded = given.d.bytes();
    return outcome;
}

} // namespace blasgpu
