// The entry point for arithmetic element by element.
#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "dispatch/dispatch.hpp"

using namespace blasgpu;

namespace {

constexpr int kMostAxes = 3;
enum Array { kA, kB, kD };

struct Axis {
    int64_t length = 1;
    int64_t strides[3] = {}; // of each Array

    uint64_t pace() const { return strides[kD] < 0 ? -uint64_t(strides[kD]) : strides[kD]; }
    bool is_continued_by(const Axis &outer) const {
        int64_t merged;
        for (const Array array : {kA, kB, kD})
            if (outer.strides[array] != __int128(length) * strides[array]) return false;
        return !__builtin_mul_overflow(length, outer.length, &merged);
    }
};

using Axes = std::array<Axis, kMostAxes>;

// In the order in which D lies in memory, and as few and as long as the strides allow.
Axes axes_of(const blasgpu_elementwise_desc &desc, bool has_a, bool has_b) {
    Axes given, merged;
    int count = 0, used = 0;
    for (int i = 0; i < desc.dimensions; ++i) {
        if (desc.shape[i] == 1) continue;
        given[count] = {desc.shape[i],
                        {desc.a_strides[i] * has_a, desc.b_strides[i] * has_b, desc.d_strides[i]}};
        for (int j = count++; j > 0 && given[j].pace() < given[j - 1].pace(); --j)
            std::swap(given[j], given[j - 1]);
    }
    for (int i = 0; i < count; ++i)
        if (used > 0 && merged[used - 1].is_continued_by(given[i]))
            merged[used - 1].length *= given[i].length;
        else
            merged[used++] = given[i];
    return merged;
}

Matrix view(const Axes &axes, Array array, const void *data, blasgpu_type type, const char *name) {
    if (!data) return {};
    Matrix x{const_cast<void *>(data), type, axes[0].length, axes[1].length,
             axes[1].strides[array]};
    x.step = axes[0].strides[array];
    x.count = axes[2].length, x.stride = axes[2].strides[array];
    if (!addressable(x)) reject(name, " is too large to address, with that shape and its strides");
    if (x.stride == 0) x.count = 1;
    x.device = locate_aligned(data, type, name);
    return x.tidied();
}

void require_distinct_outputs(const Axes &axes) {
    uint64_t reach = 0;
    for (const Axis &axis : axes) {
        if (axis.length > 1 && axis.pace() <= reach)
            reject("d_strides would let elements of the output overlap: none may be 0, and each "
                   "must step over all that the smaller ones reach");
        reach += (axis.length - 1) * axis.pace();
    }
}

// Returns whether there is any element.
bool check_form(const blasgpu_elementwise_desc &desc) {
    if (unsigned(desc.op) > BLASGPU_MAXIMUM_NUMBER)
        reject("op is ", int(desc.op),
               ", but must be BLASGPU_ADD, _MULTIPLY, _DIVIDE, _MAXIMUM, _SQUARE_ROOT or "
               "_MAXIMUM_NUMBER (0 to 5)");
    if (desc.dimensions < 0 || desc.dimensions > kMostAxes)
        reject("dimensions is ", desc.dimensions, ", but must be from 0 to ", kMostAxes);
    bool has_elements = true;
    for (int i = 0; i < desc.dimensions; ++i) {
        if (desc.shape[i] < 0)
            reject("shape[", i, "] is ", desc.shape[i], ", but must be at least 0");
        has_elements &= desc.shape[i] > 0;
    }
    return has_elements;
}

Elementwise build_views(const blasgpu_elementwise_desc &desc, const void *alpha, const void *a,
                        const void *beta, const void *b, void *d) {
    const bool has_elements = check_form(desc);
    const blasgpu_type type = output_type_or_float(desc.d_type, "d_type");
    if (is_complex(type) && desc.op >= BLASGPU_MAXIMUM)
        reject("op is ", int(desc.op), ", which is for real types, but d_type is complex");
    const auto input_type = [&](const void *data, blasgpu_type given, const char *name) {
        if (data && is_complex(given) && !is_complex(type))
            reject(name, " is ", int(given), " and d_type is ", int(type),
                   ", but nothing is converted from complex to real");
        return type_or_float(given, name);
    };
    const auto scalar = [&](const void *pointer, const char *name) {
        return pointer ? scalar_at(pointer, sum_type_of(type), name) : Scalar{1};
    };
    if (desc.op == BLASGPU_SQUARE_ROOT) beta = b = nullptr;
    const blasgpu_type a_type = input_type(a, desc.a_type, "a_type");
    const blasgpu_type b_type = input_type(b, desc.b_type, "b_type");
    if (!has_elements) return {};

    require_pointer(d, "d");
    const Axes axes = axes_of(desc, a, b);
    Elementwise problem{desc.op,
                        scalar(alpha, "alpha"),
                        scalar(beta, "beta"),
                        view(axes, kA, a, a_type, "a"),
                        view(axes, kB, b, b_type, "b"),
                        view(axes, kD, d, type, "d")};
    require_distinct_outputs(axes);
    problem.a.conjugated = desc.conjugate_a && is_complex(a_type);
    problem.b.conjugated = desc.conjugate_b && is_complex(b_type);
    return problem;
}

} // namespace

blasgpu_status blasgpu_elementwise(blasgpu_context *ctx, const blasgpu_elementwise_desc *desc,
                                   const void *alpha, const void *a, const void *beta,
                                   const void *b, void *d) {
    const char *routine = __func__;
    return guarded(routine, "ctx desc alpha a beta b d", [&] {
        Context &context = resolve(ctx);
        const Elementwise problem =
            build_views(read_desc(desc, sizeof *desc), alpha, a, beta, b, d);
        const std::optional<Placement> fixed =
            context.fixed_placement({{"a", problem.a.device},
                                     {"b", problem.b.device},
                                     {"d", problem.d.device},
                                     {"alpha", problem.alpha.device},
                                     {"beta", problem.beta.device}});
        run(context, problem, fixed.value_or(Placement{kHost}));
        if (context.settings.log)
            std::fprintf(stderr, "%s n=%" PRId64 ": %s\n", routine, problem.d.elements(),
                         context.last_kernel());
    });
}
