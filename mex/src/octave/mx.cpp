// The functions of runtime/native_mx.h.
#include "octave/frame.hpp"

#include <cstdarg>
#include <cstring>

using namespace blasgpu;

namespace {

mxArray *held(const octave_value &value) { return frame::current().hold(value); }

mxArray *allocated(const number_class &numbers, const dim_vector &extents) {
    mxArray *array = held(numbers.allocate(extents));
    item_of(array).is_new = true;
    return array;
}

mxArray *zeroed(mxArray *array) {
    std::memset(mxGetData(array), 0, mxGetNumberOfElements(array) * mxGetElementSize(array));
    return array;
}

// Of a range, or a diagonal or permutation matrix. It stays complex if it is.
octave_value expansion_of(const octave_value &value) {
    switch (value.builtin_type()) {
    case btyp_complex: return new octave_complex_matrix(value.complex_array_value());
    case btyp_float_complex:
        return new octave_float_complex_matrix(value.float_complex_array_value());
    case btyp_float: return value.float_array_value();
    case btyp_double: return value.array_value();
    default: return value.full_value();
    }
}

// Its destructor runs when Octave's shutdown empties the table of functions: after the last
// variable has gone, and before the CUDA runtime goes.
class exit_action : public octave_builtin {
public:
    explicit exit_action(void (*given)()) : action(given) {}
    ~exit_action() override { action(); }

private:
    void (*action)();
};

} // namespace

int mexAtExit(void (*action)()) {
    static bool is_installed = false;
    if (!std::exchange(is_installed, true))
        interpreter().get_symbol_table().install_built_in_function("blasgpu at exit",
                                                                   new exit_action(action));
    return 0;
}

int mexCallMATLAB(int nlhs, mxArray *plhs[], int nrhs, mxArray *prhs[], const char *name) {
    octave_value_list inputs(nrhs);
    for (int i = 0; i < nrhs; ++i) inputs(i) = value_of(prhs[i]);
    const octave_value_list results = interpreter().feval(name, inputs, nlhs);
    for (int i = 0; i < nlhs; ++i) {
        if (i >= results.length() || results(i).is_undefined())
            error("element number %d undefined in return list", i + 1);
        plhs[i] = held(results(i));
    }
    return 0;
}

mxArray *mexCallMATLABWithTrap(int nlhs, mxArray *plhs[], int nrhs, mxArray *prhs[],
                               const char *name) {
    try {
        mexCallMATLAB(nlhs, plhs, nrhs, prhs, name);
        return nullptr;
    } catch (const octave::execution_exception &failure) {
        interpreter().recover_from_exception();
        return held(failure.message());
    }
}

void mexErrMsgIdAndTxt(const char *id, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const std::string message = octave::vasprintf(format, values);
    va_end(values);
    error_with_id(id, "%s", message.c_str());
}

void *mxMalloc(size_t bytes) { return frame::current().allocate(bytes); }

void *mxCalloc(size_t count, size_t size) {
    return std::memset(mxMalloc(count * size), 0, count * size);
}

void mxFree(void *memory) {
    if (memory != nullptr) frame::current().release(memory);
}

void mxDestroyArray(mxArray *array) {
    if (array != nullptr) item_of(array) = item(Matrix());
}

mxArray *mxDuplicateArray(const mxArray *array) {
    const item &source = item_of(array);
    if (source.numbers == nullptr || mxIsSparse(array) || mxIsEmpty(array))
        return held(source.value);
    mxArray *copy = allocated(*source.numbers, source.extents);
    std::memcpy(mxGetData(copy), mxGetData(array),
                mxGetNumberOfElements(array) * mxGetElementSize(array));
    return copy;
}

mxArray *mxCreateUninitNumericArray(mwSize rank, const mwSize *extents, mxClassID class_id,
                                    mxComplexity complexity) {
    return allocated(class_with(class_id, complexity == mxCOMPLEX), dims_of(rank, extents));
}

mxArray *mxCreateNumericMatrix(mwSize rows, mwSize columns, mxClassID class_id,
                               mxComplexity complexity) {
    const mwSize extents[] = {rows, columns};
    return zeroed(mxCreateUninitNumericArray(2, extents, class_id, complexity));
}

mxArray *mxCreateDoubleMatrix(mwSize rows, mwSize columns, mxComplexity complexity) {
    return mxCreateNumericMatrix(rows, columns, mxDOUBLE_CLASS, complexity);
}

mxArray *mxCreateLogicalArray(mwSize rank, const mwSize *extents) {
    return zeroed(mxCreateUninitNumericArray(rank, extents, mxLOGICAL_CLASS, mxREAL));
}

mxArray *mxCreateDoubleScalar(double value) { return held(value); }
mxArray *mxCreateLogicalScalar(bool value) { return held(value); }
mxArray *mxCreateString(const char *text) { return held(text); }
mxArray *mxCreateCellMatrix(mwSize rows, mwSize columns) { return held(Cell(rows, columns)); }

mxArray *mxCreateStructMatrix(mwSize rows, mwSize columns, int field_count, const char **names) {
    return held(octave_map(dim_vector(rows, columns), string_vector(names, field_count)));
}

void mxSetCell(mxArray *cell, mwIndex index, mxArray *value) {
    Cell changed = item_of(cell).value.cell_value();
    changed(index) = value_of(value);
    item_of(cell).value = changed;
}

void mxSetField(mxArray *fields, mwIndex index, const char *name, mxArray *value) {
    octave_map changed = item_of(fields).value.map_value();
    changed.contents(name)(index) = value_of(value);
    item_of(fields).value = changed;
}

void mxSetFieldByNumber(mxArray *fields, mwIndex index, int number, mxArray *value) {
    const std::string name = item_of(fields).value.map_value().keys()(number);
    mxSetField(fields, index, name.c_str(), value);
}

mxArray *mxGetFieldByNumber(const mxArray *fields, mwIndex index, int number) {
    return held(item_of(fields).value.map_value().contents(number)(index));
}

mxClassID mxGetClassID(const mxArray *array) {
    const item &given = item_of(array);
    if (given.numbers != nullptr) return given.numbers->id;
    return given.value.is_string() ? mxCHAR_CLASS : mxUNKNOWN_CLASS;
}

const char *mxGetClassName(const mxArray *array) {
    item &given = item_of(array);
    if (given.class_name.empty()) given.class_name = given.value.class_name();
    return given.class_name.c_str();
}

bool mxIsClass(const mxArray *array, const char *name) {
    return item_of(array).value.is_instance_of(name) || !std::strcmp(mxGetClassName(array), name);
}

bool mxIsComplex(const mxArray *array) {
    return item_of(array).numbers != nullptr && item_of(array).numbers->is_complex;
}

bool mxIsSparse(const mxArray *array) { return item_of(array).value.issparse(); }
mwSize mxGetNumberOfDimensions(const mxArray *array) { return item_of(array).extents.ndims(); }
const mwSize *mxGetDimensions(const mxArray *array) { return &item_of(array).extents.xelem(0); }
size_t mxGetNumberOfElements(const mxArray *array) { return item_of(array).extents.numel(); }

size_t mxGetElementSize(const mxArray *array) {
    return item_of(array).numbers != nullptr ? item_of(array).numbers->element_size : 1;
}

void *mxGetData(const mxArray *array) {
    item &given = item_of(array);
    const bool is_compact = given.value.is_diag_matrix() || given.value.is_perm_matrix();
    const void *data = is_compact ? nullptr : given.value.mex_get_data();
    if (data != nullptr || given.numbers == nullptr) return const_cast<void *>(data);
    if (given.expanded.is_undefined()) given.expanded = expansion_of(given.value);
    return const_cast<void *>(given.expanded.mex_get_data());
}

double mxGetScalar(const mxArray *array) {
    const octave_value &value = item_of(array).value;
    const octave_value first = value.numel() == 1 ? value : value.fast_elem_extract(0);
    return first.iscomplex() ? first.complex_value().real() : first.double_value(true);
}

int mxGetString(const mxArray *array, char *text, mwSize capacity) {
    const mwSize length = mxGetNumberOfElements(array);
    if (!mxIsChar(array) || capacity < 1) return 1;
    const mwSize kept = std::min(length, capacity - 1);
    std::copy_n(mxGetChars(array), kept, text);
    text[kept] = '\0';
    return kept < length;
}

char *mxArrayToString(const mxArray *array) {
    if (!mxIsChar(array)) return nullptr;
    const size_t capacity = mxGetNumberOfElements(array) + 1;
    char *text = static_cast<char *>(mxMalloc(capacity));
    mxGetString(array, text, capacity);
    return text;
}
