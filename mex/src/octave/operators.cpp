// Operators go straight to their commands. A compound such as A' * B needs nothing of its own,
// since a transpose copies nothing.
#include "octave/frame.hpp"
#include "octave/install.hpp"

namespace blasgpu {
namespace {

octave_value shared(const octave_base_value &value) {
    return octave_value(const_cast<octave_base_value *>(&value), true);
}

// With no command, this is a file in @gpuArray.
struct operation {
    explicit operation(const std::string &method)
        : name(method), chosen(command_for_method(method)) {}

    octave_value operator()(const octave_value_list &operands) const {
        if (chosen != nullptr) return run(chosen, operands)(0);
        const octave_value method =
            interpreter().get_symbol_table().find_method(name, device_value::name);
        if (method.is_undefined())
            error_with_id("blasgpu:internal", "%s: gpuArray's folder is not on the path",
                          name.c_str());
        return interpreter().feval(method, operands, 1)(0);
    }

    std::string name;
    const command *chosen;
};

template <octave_value::binary_op op>
octave_value binary(const octave_base_value &left, const octave_base_value &right) {
    static const operation apply(octave_value::binary_op_fcn_name(op));
    return apply(ovl(shared(left), shared(right)));
}

template <octave_value::unary_op op>
octave_value unary(const octave_base_value &operand) {
    static const operation apply(octave_value::unary_op_fcn_name(op));
    return apply(ovl(shared(operand)));
}

// x++ and x--
template <octave_value::binary_op op>
void step(octave_base_value &operand) {
    static_cast<device_value &>(operand).become(binary<op>(operand, octave_value(1.0).get_rep()));
}

template <octave_value::binary_op... ops>
void install_binary(octave::type_info &types, int left, int right) {
    (types.install_binary_op(ops, left, right, binary<ops>), ...);
}

template <octave_value::unary_op... ops>
void install_unary(octave::type_info &types, int operand) {
    (types.install_unary_op(ops, operand, unary<ops>), ...);
}

} // namespace

void install_operators() {
    using V = octave_value;
    octave::type_info &types = interpreter().get_type_info();
    const int ours = device_value::static_type_id();
    const auto install_between = [&](int left, int right) {
        install_binary<V::op_add, V::op_sub, V::op_mul, V::op_div, V::op_pow, V::op_ldiv, V::op_lt,
                       V::op_le, V::op_eq, V::op_ge, V::op_gt, V::op_ne, V::op_el_mul, V::op_el_div,
                       V::op_el_pow, V::op_el_ldiv, V::op_el_and, V::op_el_or>(types, left, right);
    };
    const int type_count = types.installed_type_names().numel();
    for (int other = 0; other < type_count; ++other) {
        install_between(ours, other);
        if (other != ours) install_between(other, ours);
    }
    install_unary<V::op_not, V::op_uplus, V::op_uminus, V::op_transpose, V::op_hermitian>(types,
                                                                                          ours);
    types.install_non_const_unary_op(V::op_incr, ours, step<V::op_add>);
    types.install_non_const_unary_op(V::op_decr, ours, step<V::op_sub>);
}

} // namespace blasgpu
