#include "cpu/routine.hpp"

#include <atomic>

#include "core/elements.hpp"
#include "core/error.hpp"
#include "core/make_rotation.hpp"
#include "cpu/openblas.hpp"

namespace blasgpu::cpu {
namespace {

// Looking a name up takes longer than a small call.
void *function_for(const OpenBlas &library, const Routine &routine) {
    std::atomic<void *> &known = library.known_functions[routine.index];
    if (!known) known = library.find(routine.cblas_name);
    if (!known) fail(BLASGPU_ERROR_NOT_SUPPORTED, "this OpenBLAS lacks ", routine.cblas_name);
    return known;
}

} // namespace

const char *perform(const Request &request, const Settings &settings) {
    const auto &[routine, arguments, operation] = request;
    if (makes_rotation(operation.kind)) {
        with_sum_type(operation.type,
                      [&](auto value) { RotationMaker<decltype(value)>{request.operation}(); });
        return "scalar";
    }
    const OpenBlas &library = OpenBlas::instance(settings.openblas);
    if (!library.loaded()) fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, library.description());
    routine.call_cblas[library.has_wide_integers()](function_for(library, routine), arguments);
    return "openblas";
}

} // namespace blasgpu::cpu
