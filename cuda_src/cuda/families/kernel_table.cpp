// Measured on an H100 SXM. docs/internals/kernels.md gives the method.
#include "cuda/families/kernel_table.hpp"

#include <iterator>

#include "cuda/families/families.hpp"

namespace blasgpu::cuda {
namespace {

// Name, family, rows, columns, step, multiprocessors, resident tiles, time shared and alone, and
// the cost of ragged sides.
// clang-format off
constexpr Kernel kSingle[] = {
    {"wgmma-tf32 256x256 sm90",   &kWgmmaTf32, 256, 256,  32, 2, 1, { 555, 6060}, { 555, 6060}, 0.24},
    {"wgmma-tf32 128x128 sm90",   &kWgmmaTf32, 128, 128,  32, 1, 1, { 435, 2070}, { 435, 2070}, 0.21},
    {"split-fp16 sm90",           &kSplitFp16, 256, 128,  64, 2, 1, { 951, 5480}, { 951, 5480}, 0.01},
    {"fp64-mma 128x64x16 sm90",   &kFp64Mma,   128,  64,  16, 1, 2, { 572,  670}, { 656, 1360}, 0.10},
    {"fp64-mma 128x32x16 sm90",   &kFp64Mma,   128,  32,  16, 1, 2, { 319,  500}, { 358,  960}, 0.08},
    {"fp64-mma 64x64x16 sm90",    &kFp64Mma,    64,  64,  16, 1, 2, { 313,  440}, { 361,  590}, 0.09},
    {"fp64-mma 64x64x32 sm90",    &kFp64Mma,    64,  64,  32, 1, 1, { 554, 1160}, { 554, 1160}, 0.10},
    {"fp64-mma 32x128x16 sm90",   &kFp64Mma,    32, 128,  16, 1, 2, { 315,  480}, { 363,  710}, 0.11},
    {"fp64-mma 128x16x32 sm90",   &kFp64Mma,   128,  16,  32, 1, 2, { 328,  230}, { 381,  840}, 0.39},
    {"fp64-mma 64x32x16 sm90",    &kFp64Mma,    64,  32,  16, 1, 3, { 171,  250}, { 213,  330}, 0.15},
    {"fp64-mma 32x64x16 sm90",    &kFp64Mma,    32,  64,  16, 1, 3, { 180,  260}, { 224,  310}, 0.12},
    {"fp64-mma 16x128x16 sm90",   &kFp64Mma,    16, 128,  16, 1, 3, { 179,  250}, { 224,   90}, 0.36},
    {"fp64-mma 16x128x32 sm90",   &kFp64Mma,    16, 128,  32, 1, 2, { 332,  310}, { 415,   90}, 0.33},
    {"fp64-mma 32x32x32 sm90",    &kFp64Mma,    32,  32,  32, 1, 3, { 193,  240}, { 220,  720}, 0.23},
    {"fp64-mma 32x32x64 sm90",    &kFp64Mma,    32,  32,  64, 1, 2, { 328,  510}, { 359,  970}, 0.16},
    {"fp64-mma 16x16x128 sm90",   &kFp64Mma,    16,  16, 128, 1, 2, { 217,  230}, { 190,  700}, 0.62},
    {"tiny 4x4",                  &kTiny,      512, 512,  32, 1, 6, {1643,  200}, {4153, 2480}, 0.01},
    {"fma 128x128",               &kFma,       128, 128,   8, 1, 2, { 735, 2750}, { 961, 6040}, 0.10},
    {"fma 64x64",                 &kFma,        64,  64,  32, 1, 2, { 794, 1490}, {1037, 1340}, 0.17},
    {"fma 64x32",                 &kFma,        64,  32,  32, 1, 2, { 478, 1280}, { 822,  510}, 0.18},
};
constexpr Kernel kDouble[] = {
    {"int8 sm90",                 &kInt8,      128, 128,  16, 1, 1, {1187, 2490}, {1187, 2490}, 0.02},
    {"fp64-mma 128x128x16 sm90",  &kFp64Mma,   128, 128,  16, 1, 1, {1187, 2490}, {1187, 2490}, 0.02},
    {"fp64-mma 128x64x32 sm90",   &kFp64Mma,   128,  64,  32, 1, 1, {1172, 2210}, {1172, 2210}, 0.03},
    {"fp64-mma 64x128x32 sm90",   &kFp64Mma,    64, 128,  32, 1, 1, {1161, 2280}, {1161, 2280}, 0.05},
    {"fp64-mma 64x64x16 sm90",    &kFp64Mma,    64,  64,  16, 1, 2, { 334,  480}, { 355,  620}, 0.09},
    {"fp64-mma 64x64x32 sm90",    &kFp64Mma,    64,  64,  32, 1, 1, { 610, 1270}, { 610, 1270}, 0.14},
    {"fp64-mma 128x16x16 sm90",   &kFp64Mma,   128,  16,  16, 1, 3, { 251,  190}, { 329,   40}, 0.31},
    {"fp64-mma 64x32x16 sm90",    &kFp64Mma,    64,  32,  16, 1, 2, { 181,  260}, { 205,  860}, 0.31},
    {"fp64-mma 32x64x16 sm90",    &kFp64Mma,    32,  64,  16, 1, 2, { 177,  290}, { 203,  850}, 0.34},
    {"fp64-mma 16x128x16 sm90",   &kFp64Mma,    16, 128,  16, 1, 2, { 204,   80}, { 151,  940}, 0.66},
    {"fp64-mma 32x32x32 sm90",    &kFp64Mma,    32,  32,  32, 1, 2, { 238,  290}, { 249,  740}, 0.26},
    {"fp64-mma 16x16x64 sm90",    &kFp64Mma,    16,  16,  64, 1, 2, { 213,  230}, { 174,  650}, 0.32},
    {"tiny 4x4",                  &kTiny,      512, 512,  32, 1, 6, {2118,  760}, {4321, 1790}, 0.01},
    {"fma 64x128",                &kFma,        64, 128,   8, 1, 2, { 896, 1570}, {1231, 2980}, 0.00},
    {"fma 64x32",                 &kFma,        64,  32,  16, 1, 2, { 561, 1550}, {1012, 1130}, 0.01},
};
constexpr Kernel kComplexSingle[] = {
    {"wgmma-tf32 128x256 sm90",   &kWgmmaTf32, 128, 256,  16, 2, 1, { 523, 7030}, { 523, 7030}, 0.01},
    {"split-fp16 sm90",           &kSplitFp16, 128, 128,  32, 2, 1, { 880, 4330}, { 880, 4330}, 0.08},
    {"fp64-mma 64x64x16 sm90",    &kFp64Mma,    64,  64,  16, 1, 1, {1209, 1280}, {1209, 1280}, 0.03},
    {"fp64-mma 64x16x16 sm90",    &kFp64Mma,    64,  16,  16, 1, 2, { 358,  240}, { 443,  870}, 0.03},
    {"fp64-mma 32x32x16 sm90",    &kFp64Mma,    32,  32,  16, 1, 2, { 358,  250}, { 450,  890}, 0.01},
    {"fp64-mma 16x64x16 sm90",    &kFp64Mma,    16,  64,  16, 1, 2, { 359,  290}, { 457,  830}, 0.01},
    {"fp64-mma 16x16x32 sm90",    &kFp64Mma,    16,  16,  32, 1, 2, { 187,  320}, { 228,  850}, 0.04},
    {"tiny 4x4",                  &kTiny,      512, 512,  32, 1, 6, {2743,  670}, {5975, 1670}, 0.04},
    {"fma 64x128",                &kFma,        64, 128,   8, 1, 2, {1656, 1990}, {2962, 3480}, 0.03},
    {"fma 64x32",                 &kFma,        64,  32,  16, 1, 2, { 993, 1510}, {1130, 3500}, 0.01},
};
constexpr Kernel kComplexDouble[] = {
    {"fp64-mma-3m 64x64x16 sm90", &kFp64Mma3m,  64,  64,  16, 1, 1, {1041, 1810}, {1041, 1810}, 0.05},
    {"int8 sm90",                 &kInt8,       64,  64,  16, 1, 1, {1143, 1890}, {1143, 1890}, 0.05},
    {"fp64-mma 64x64x16 sm90",    &kFp64Mma,    64,  64,  16, 1, 1, {1143, 1890}, {1143, 1890}, 0.05},
    {"fp64-mma 64x16x16 sm90",    &kFp64Mma,    64,  16,  16, 1, 2, { 331,  390}, { 414,  860}, 0.29},
    {"fp64-mma 32x32x16 sm90",    &kFp64Mma,    32,  32,  16, 1, 2, { 328,  390}, { 426, 1070}, 0.14},
    {"fp64-mma 16x64x16 sm90",    &kFp64Mma,    16,  64,  16, 1, 2, { 330,  400}, { 421,  820}, 0.28},
    {"fp64-mma 16x16x32 sm90",    &kFp64Mma,    16,  16,  32, 1, 2, { 224,  150}, { 202,  980}, 0.51},
    {"tiny 4x4",                  &kTiny,      512, 512,  32, 1, 6, { 885, 1490}, {6492, 7000}, 0.59},
    {"fma 32x32",                 &kFma,        32,  32,   8, 1, 4, { 644,  500}, { 993, 2430}, 0.04},
};
constexpr Kernel kHalves[] = {
    {"wgmma 256x256 sm90",        &kWgmma,     256, 256,  64, 2, 1, { 667, 1940}, { 667, 1940}, 0.01},
    {"wgmma 256x192 sm90",        &kWgmma,     256, 192,  64, 2, 1, { 508, 1650}, { 508, 1650}, 0.04},
    {"wgmma 128x128 sm90",        &kWgmma,     128, 128,  64, 1, 1, { 382,  910}, { 382,  910}, 0.32},
    {"tiny 4x4",                  &kTiny,      512, 512,  32, 1, 6, {1848, 1020}, {5726, 4940}, 0.06},
    {"fma 128x128",               &kFma,       128, 128,   8, 1, 2, { 807, 2810}, {1125, 4900}, 0.01},
};
// clang-format on

template <size_t Count>
KernelList list(blasgpu_type type, const Kernel (&kernels)[Count]) {
    return {type, std::begin(kernels), std::end(kernels)};
}

} // namespace

KernelList kernels_for(blasgpu_type compute_type) {
    switch (compute_type) {
    case BLASGPU_TYPE_F32: return list(compute_type, kSingle);
    case BLASGPU_TYPE_F64: return list(compute_type, kDouble);
    case BLASGPU_TYPE_COMPLEX_F32: return list(compute_type, kComplexSingle);
    case BLASGPU_TYPE_COMPLEX_F64: return list(compute_type, kComplexDouble);
    default: return list(compute_type, kHalves);
    }
}

} // namespace blasgpu::cuda
