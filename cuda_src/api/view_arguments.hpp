// Checks of arrays of any rank. Each failure names the argument as the caller wrote it.
#pragma once

#include <string>

#include "array/view.hpp"

namespace blasgpu {

// Checks all but where it lies. A view with no elements comes back absent, but with its shape.
View checked_input(const blasgpu_view *given, const char *name);
View checked_output(const blasgpu_view *given, const char *name);
// Sets its device. That may ask the driver, and so waits until the route is known.
void find_device(View &view, const char *name);

// Gives it counted from the last.
int checked_axis(int axis, const View &x, const char *name);
void require_rank(const View &x, const char *name, int rank);
void require_same_shape(const View &x, const char *name, const View &model, const char *model_name);
void require_type(const View &x, const char *name, blasgpu_type type);
void require_real(const View &x, const char *name);
// Of all but the last `skipped` axes.
void require_broadcast(const View &input, const char *name, const View &out, int skipped = 0);
void require_no_complex_to_real(const View &input, const char *name, blasgpu_type wanted,
                                const char *wanted_name);
// Refuses a sum of so many terms that it would not end, which only repeated elements can give.
void require_an_end(int64_t terms, const View &x, const View &y);

// Such as "(2, 3)".
std::string shape_text(const View &view);

} // namespace blasgpu
