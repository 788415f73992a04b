// The part of the class device_value that a copy on the host answers.

#define ASK_HOST(Result, question, parameters, arguments)                                          \
    Result question parameters const override { return on_host().get_rep().question arguments; }
#define ASK_WITH_FLAG(Result, question) ASK_HOST(Result, question, (bool flag = false), (flag))
#define ASK_FOR_INTEGERS(type)                                                                     \
    ASK_HOST(octave_value, as_##type, (), ())                                                      \
    ASK_HOST(octave_##type, type##_scalar_value, (), ())                                           \
    ASK_HOST(type##NDArray, type##_array_value, (), ())

// clang-format off
ASK_HOST(bool, is_true, (), ())
ASK_HOST(octave_idx_type, nnz, (), ())
ASK_HOST(octave_idx_type, nzmax, (), ())
ASK_HOST(octave_value, squeeze, (), ())
ASK_HOST(octave_value, as_double, (), ())
ASK_HOST(octave_value, as_single, (), ())
ASK_HOST(PermMatrix, perm_matrix_value, (), ())
ASK_HOST(octave_value, all, (int dim), (dim))
ASK_HOST(octave_value, any, (int dim), (dim))
ASK_HOST(octave_value, map, (unary_mapper_t function), (function))
ASK_HOST(octave_value, permute, (const Array<int> &order, bool inverse), (order, inverse))
ASK_HOST(octave_value, diag, (octave_idx_type k), (k))
ASK_HOST(octave_value, diag, (octave_idx_type m, octave_idx_type n), (m, n))
ASK_HOST(octave_value, sort, (octave_idx_type dim, sortmode mode), (dim, mode))
ASK_HOST(octave_value, sort, (Array<octave_idx_type> &order, octave_idx_type dim, sortmode mode),
         (order, dim, mode))
ASK_HOST(sortmode, issorted, (sortmode mode), (mode))
ASK_HOST(sortmode, is_sorted_rows, (sortmode mode), (mode))
ASK_HOST(Array<octave_idx_type>, sort_rows_idx, (sortmode mode), (mode))
ASK_HOST(octave_value, convert_to_str_internal, (bool pad, bool force, char quote),
         (pad, force, quote))
ASK_HOST(bool, fast_elem_insert_self, (void *where, builtin_type_t type), (where, type))
ASK_HOST(mxArray *, as_mxArray, (bool interleaved), (interleaved))
ASK_HOST(void, print_raw, (std::ostream &out, bool as_code), (out, as_code))
ASK_HOST(int, write, (octave::stream &file, int block, oct_data_conv::data_type type, int skip,
                      octave::mach_info::float_format format), (file, block, type, skip, format))
ASK_WITH_FLAG(double, double_value)
ASK_WITH_FLAG(float, float_value)
ASK_WITH_FLAG(Complex, complex_value)
ASK_WITH_FLAG(FloatComplex, float_complex_value)
ASK_WITH_FLAG(bool, bool_value)
ASK_WITH_FLAG(Matrix, matrix_value)
ASK_WITH_FLAG(FloatMatrix, float_matrix_value)
ASK_WITH_FLAG(ComplexMatrix, complex_matrix_value)
ASK_WITH_FLAG(FloatComplexMatrix, float_complex_matrix_value)
ASK_WITH_FLAG(boolMatrix, bool_matrix_value)
ASK_WITH_FLAG(charMatrix, char_matrix_value)
ASK_WITH_FLAG(NDArray, array_value)
ASK_WITH_FLAG(FloatNDArray, float_array_value)
ASK_WITH_FLAG(ComplexNDArray, complex_array_value)
ASK_WITH_FLAG(FloatComplexNDArray, float_complex_array_value)
ASK_WITH_FLAG(boolNDArray, bool_array_value)
ASK_WITH_FLAG(charNDArray, char_array_value)
ASK_WITH_FLAG(SparseMatrix, sparse_matrix_value)
ASK_WITH_FLAG(SparseComplexMatrix, sparse_complex_matrix_value)
ASK_WITH_FLAG(SparseBoolMatrix, sparse_bool_matrix_value)
ASK_WITH_FLAG(octave::idx_vector, index_vector)
ASK_FOR_INTEGERS(int8)
ASK_FOR_INTEGERS(int16)
ASK_FOR_INTEGERS(int32)
ASK_FOR_INTEGERS(int64)
ASK_FOR_INTEGERS(uint8)
ASK_FOR_INTEGERS(uint16)
ASK_FOR_INTEGERS(uint32)
ASK_FOR_INTEGERS(uint64)
// clang-format on

#undef ASK_FOR_INTEGERS
#undef ASK_WITH_FLAG
#undef ASK_HOST
