#include "cuda/kernels/gemm/sm90/tensor_map.hpp"

#include "cuda/runtime/calls.hpp"

namespace blasgpu::cuda::sm90 {
namespace {

// Through the runtime, so that the library loads without a driver.
decltype(&cuTensorMapEncodeTiled) find_encoder() {
    constexpr int first_version = 12000;
    void *function = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, first_version,
                                           cudaEnableDefault),
          "looking for the driver's tensor maps");
    if (!function) fail(BLASGPU_ERROR_DEVICE, "the driver has no tensor maps");
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

} // namespace

CUtensorMap tensor_map(const Matrix &matrix, int box_runs) {
    static const auto encode = find_encoder();
    const cuuint64_t element = size_of(matrix.type), real = alignment_of(matrix.type);
    const CUtensorMapDataType type = real == 2   ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                     : real == 4 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                                 : CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    const cuuint64_t sizes[] = {matrix.run_length() * element / real,
                                cuuint64_t(matrix.run_count()), cuuint64_t(matrix.count)};
    const cuuint64_t strides[] = {matrix.ld * element,
                                  (matrix.count > 1 ? matrix.stride : matrix.ld) * element};
    const cuuint32_t box[] = {cuuint32_t(kBoxRunBytes / real), cuuint32_t(box_runs), 1};
    const cuuint32_t steps[] = {1, 1, 1};
    CUtensorMap map;
    const CUresult result =
        encode(&map, type, 3, matrix.data, sizes, strides, box, steps,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result != CUDA_SUCCESS)
        fail(BLASGPU_ERROR_DEVICE, "CUDA failed while making a tensor map: error ", int(result));
    return map;
}

} // namespace blasgpu::cuda::sm90
