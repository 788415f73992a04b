#include "api/view_arguments.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "base/error.hpp"

namespace blasgpu {

namespace {

// Whether it is so small that it can pass every check at a glance.
bool is_plainly_right(const blasgpu_view &x) {
    if (!x.data || unsigned(x.type) - 1 >= kLastType || unsigned(x.rank) > 3) return false;
    if (x.rank > 0 && !(x.shape && x.strides)) return false;
    uint64_t bits = 0;
    for (int i = 0; i < x.rank; ++i) bits |= (uint64_t(x.shape[i]) - 1) | x.strides[i];
    return bits >> 19 == 0;
}

View view_of(const blasgpu_view &x) {
    return {x.data, x.type, x.conjugated && is_complex(x.type), x.rank, x.shape, x.strides};
}

[[gnu::noinline]] View checked_in_full(const blasgpu_view *given, const char *name) {
    require_pointer(given, name);
    const auto &[data, type, conjugated, rank, shape, strides] = *given;
    if (type == BLASGPU_TYPE_DEFAULT || unsigned(type) > kLastType)
        reject(name, " has type ", int(type),
               ", but needs one of the BLASGPU_TYPE_* values from 1 to ", int(kLastType));
    if (rank < 0 || rank > kMostAxes)
        reject(name, " has rank ", rank, ", but it must be from 0 to ", kMostAxes);
    if (rank > 0 && !(shape && strides))
        reject(name, " has rank ", rank, ", but its ", shape ? "strides are" : "shape is", " NULL");

    View view = view_of(*given);
    for (int i = 0; i < rank; ++i)
        if (shape[i] < 0)
            reject(name, " has shape ", shape_text(view), ", but no length may be below 0");
    if (view.empty()) {
        static constexpr int64_t still[kMostAxes] = {};
        view.data = nullptr, view.strides = still;
        return view;
    }
    if (!view.is_addressable())
        reject(name, " is too large to address, with that shape and its strides");
    if (!data) reject(name, " has elements, but its data is NULL");
    return view;
}

} // namespace

View checked_input(const blasgpu_view *given, const char *name) {
    return given && is_plainly_right(*given) ? view_of(*given) : checked_in_full(given, name);
}

View checked_output(const blasgpu_view *given, const char *name) {
    const View view = checked_input(given, name);
    if (view.conjugated) reject(name, " is conjugated, which an output cannot be");
    if (view.data && !view.is_nested())
        reject(name, " has strides that would let its elements overlap: none may be 0, and each "
                     "must step over all that the smaller ones reach");
    return view;
}

void find_device(View &view, const char *name) {
    if (view.data) view.device = locate_aligned(view.data, view.type, name);
}

void require_broadcast(const View &input, const char *name, const View &out, int skipped) {
    for (int back = skipped; back < input.rank; ++back)
        if (input.length(back) != 1 && input.length(back) != out.length(back))
            reject(name, " has shape ", shape_text(input), ", which does not broadcast to ",
                   shape_text(out));
}

int checked_axis(int axis, const View &x, const char *name) {
    if (axis < -x.rank || axis >= x.rank)
        reject("axis is ", axis, ", but ", name, " has rank ", x.rank);
    return axis < 0 ? -1 - axis : x.rank - 1 - axis;
}

void require_rank(const View &x, const char *name, int rank) {
    if (x.rank != rank) reject(name, " has rank ", x.rank, ", but needs ", rank);
}

void require_same_shape(const View &x, const char *name, const View &model,
                        const char *model_name) {
    if (x.rank != model.rank || !std::equal(x.shape, x.shape + x.rank, model.shape))
        reject(name, " has shape ", shape_text(x), ", but ", model_name, " has ",
               shape_text(model));
}

void require_type(const View &x, const char *name, blasgpu_type type) {
    if (x.type != type) reject(name, " has type ", int(x.type), ", but needs ", int(type));
}

void require_real(const View &x, const char *name) {
    if (is_complex(x.type)) reject(name, " is complex, but must be real");
}

void require_no_complex_to_real(const View &input, const char *name, blasgpu_type wanted,
                                const char *wanted_name) {
    if (is_complex(input.type) && !is_complex(wanted))
        reject(name, " is complex and ", wanted_name,
               " is real, but nothing is converted from complex to real");
}

void require_an_end(int64_t terms, const View &x, const View &y) {
    constexpr int64_t most_repeated = int64_t(1) << 36;
    const auto has_room = [&](const View &input) {
        return input.span().bytes() / size_of(input.type) >= uint64_t(terms);
    };
    if (terms > most_repeated && !has_room(x) && !has_room(y))
        reject("the sum has ", terms, " terms, but one over repeated elements may have at most ",
               most_repeated);
}

std::string shape_text(const View &view) {
    std::string text;
    for (int i = 0; i < view.rank; ++i) text += concat(i ? ", " : "", view.shape[i]);
    return "(" + text + ")";
}

} // namespace blasgpu
