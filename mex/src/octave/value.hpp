// A device array as one of Octave's own kinds of value.
//
// It answers questions about its size and class itself, and has the commands index it. Whatever
// else Octave's own code asks of it, a copy on the host answers.
#pragma once

#include "octave/host_arrays.hpp"

#include <memory>

namespace blasgpu {

class device_value : public octave_base_value {
public:
    static constexpr const char *name = "gpuArray";

    device_value() = default; // for `load` to fill
    device_value(handle owned, const number_class &its_numbers, const dim_vector &its_extents);

    static void install();
    static int static_type_id() { return registered_id; }
    // Gives nullptr for any other kind of value.
    static const device_value *in(const octave_value &value);

    // MAT files have no room for a new kind of value, so while this is set, each poses as its copy.
    static bool poses_as_host;

    const char *class_of_elements() const { return numbers->name; }
    handle held() const { return owner ? owner->owned : handle{}; }
    octave_value as_value() const { return octave_value(const_cast<device_value *>(this), true); }
    octave_value on_host() const;
    void become(const octave_value &other);

    int type_id() const override { return registered_id; }
    std::string type_name() const override { return name; }
    std::string class_name() const override { return poses_as_host ? numbers->name : name; }
    bool is_instance_of(const std::string &kind) const override;
    // Octave then leaves brackets and colons to the methods.
    bool isobject() const override { return !poses_as_host; }

    octave_base_value *clone() const override { return new device_value(*this); }
    octave_base_value *empty_clone() const override;
    type_conv_info numeric_conversion_function() const override;

    using octave_base_value::subsref;
    octave_value subsref(const std::string &kinds,
                         const std::list<octave_value_list> &levels) override;
    octave_value_list subsref(const std::string &kinds, const std::list<octave_value_list> &levels,
                              int output_count) override;
    octave_value do_index_op(const octave_value_list &subscripts, bool may_grow = false) override;
    octave_value subsasgn(const std::string &kinds, const std::list<octave_value_list> &levels,
                          const octave_value &values) override;
    octave_value reshape(const dim_vector &wanted) const override;
    octave_value resize(const dim_vector &wanted, bool fill = false) const override;
    octave_value full_value() const override { return as_value(); }

    dim_vector dims() const override { return extents; }
    octave_idx_type numel() const override { return extents.numel(); }
    int ndims() const override { return extents.ndims(); }
    size_t byte_size() const override { return numel() * numbers->element_size; }

    bool is_defined() const override { return true; }
    bool is_constant() const override { return true; }
    bool isnumeric() const override { return !islogical(); }
    bool islogical() const override { return has(mxLOGICAL_CLASS); }
    bool isfloat() const override { return is_double_type() || is_single_type(); }
    bool isinteger() const override { return isnumeric() && !isfloat(); }
    bool iscomplex() const override { return numbers->is_complex; }
    bool isreal() const override { return !iscomplex(); }
    bool is_scalar_type() const override { return numel() == 1; }
    bool is_matrix_type() const override { return numel() != 1; }
    bool is_real_scalar() const override { return isreal() && is_scalar_type(); }
    bool is_real_matrix() const override { return isreal() && is_matrix_type(); }
    bool is_complex_scalar() const override { return iscomplex() && is_scalar_type(); }
    bool is_complex_matrix() const override { return iscomplex() && is_matrix_type(); }
    bool is_bool_scalar() const override { return islogical() && is_scalar_type(); }
    bool is_bool_matrix() const override { return islogical() && is_matrix_type(); }
    bool is_double_type() const override { return has(mxDOUBLE_CLASS); }
    bool is_single_type() const override { return has(mxSINGLE_CLASS); }
    bool is_int8_type() const override { return has(mxINT8_CLASS); }
    bool is_int16_type() const override { return has(mxINT16_CLASS); }
    bool is_int32_type() const override { return has(mxINT32_CLASS); }
    bool is_int64_type() const override { return has(mxINT64_CLASS); }
    bool is_uint8_type() const override { return has(mxUINT8_CLASS); }
    bool is_uint16_type() const override { return has(mxUINT16_CLASS); }
    bool is_uint32_type() const override { return has(mxUINT32_CLASS); }
    bool is_uint64_type() const override { return has(mxUINT64_CLASS); }

    // Octave's solvers note here what they have found out about a matrix. It is not kept.
    MatrixType matrix_type() const override { return MatrixType(); }
    MatrixType matrix_type(const MatrixType &) const override { return MatrixType(); }

    bool save_ascii(std::ostream &file) override;
    bool load_ascii(std::istream &file) override;
    bool save_binary(std::ostream &file, bool as_floats) override;
    bool load_binary(std::istream &file, bool swap, octave::mach_info::float_format) override;
    bool save_hdf5(octave_hdf5_id group, const char *key, bool as_floats) override;
    bool load_hdf5(octave_hdf5_id group, const char *key) override;

    void print(std::ostream &out, bool as_code = false) override { on_host().print(out, as_code); }
    bool print_name_tag(std::ostream &out, const std::string &variable) const override;
    bool print_as_scalar() const override { return numel() <= 1; }
    void short_disp(std::ostream &out) const override { out << extents.str() << ' ' << name; }

#include "octave/asked_of_host.hpp"

private:
    struct handle_owner {
        explicit handle_owner(handle given) : owned(given) {}
        handle_owner(const handle_owner &) = delete;
        ~handle_owner() { release_handle(owned); }
        const handle owned;
    };

    bool has(mxClassID id) const { return numbers->id == id; }
    bool load(const octave_value &values);

    static int registered_id;
    std::shared_ptr<handle_owner> owner; // shared with clones
    const number_class *numbers = &class_with(mxDOUBLE_CLASS, false);
    dim_vector extents;
};

octave_value on_device(const octave_value &value);
octave_value_list call_static_method(const std::string &method, const octave_value_list &inputs);

} // namespace blasgpu
