/* Small products that between them reach every kernel of an H100. Without a GPU, tests/pipeline
 * checks that they still do. */
#ifndef KERNEL_CASES_H
#define KERNEL_CASES_H

/* Types are the first letters of the routines, with b for bf16gemm. Sides are multiples of a
 * vector, and reach the same kernel if each is one less. k spans enough steps that shared memory is
 * reused. */
static const struct {
    const char *types, *accuracy;
    int sides[3], count;
    const char *method; /* how blasgpu_last_kernel's method begins, or just " split-k" */
} KERNEL_CASES[] = {
    {"s", "fast", {3352, 552, 216}, 1, "wgmma-tf32 256x256 sm90"},
    {"s", "fast", {888, 616, 360}, 1, "wgmma-tf32 128x128 sm90"},
    {"s", "standard", {816, 968, 488}, 1, "split-fp16 sm90"},
    {"s", "standard", {3504, 48, 104}, 8, "fp64-mma 128x64x16 sm90"},
    {"s", "standard", {72, 24, 112}, 222, "fp64-mma 128x32x16 sm90"},
    {"s", "standard", {40, 48, 120}, 203, "fp64-mma 64x64x16 sm90"},
    {"s", "standard", {56, 48, 208}, 70, "fp64-mma 64x64x32 sm90"},
    {"s", "standard", {72, 552, 104}, 16, "fp64-mma 32x128x16 sm90"},
    {"s", "standard", {4616, 40, 200}, 1, "fp64-mma 128x16x32 sm90"},
    {"s", "standard", {40, 2208, 104}, 1, "fp64-mma 64x32x16 sm90"},
    {"s", "standard", {24, 4384, 136}, 1, "fp64-mma 32x64x16 sm90"},
    {"s", "standard", {40, 4256, 104}, 1, "fp64-mma 16x128x16 sm90"},
    {"s", "standard", {16, 1520, 200}, 6, "fp64-mma 16x128x32 sm90"},
    {"s", "standard", {24, 3176, 200}, 1, "fp64-mma 32x32x32 sm90"},
    {"s", "standard", {24, 24, 480}, 70, "fp64-mma 32x32x64 sm90"},
    {"s", "standard", {24, 24, 776}, 1, "fp64-mma 16x16x128 sm90"},
    {"s", "strict", {8, 8, 16}, 341, "tiny 4x4"},
    {"s", "strict", {72, 2312, 40}, 6, "fma 128x128"},
    {"s", "strict", {72, 2152, 104}, 1, "fma 64x64"},
    {"s", "strict", {80, 40, 104}, 1, "fma 64x32"},
    {"d", "standard", {3320, 3576, 2808}, 1, "int8 sm90"},
    {"d", "standard", {624, 304, 104}, 8, "fp64-mma 128x128x16 sm90"},
    {"d", "standard", {1064, 48, 224}, 12, "fp64-mma 128x64x32 sm90"},
    {"d", "standard", {40, 2544, 224}, 6, "fp64-mma 64x128x32 sm90"},
    {"d", "standard", {40, 136, 144}, 28, "fp64-mma 64x64x16 sm90"},
    {"d", "standard", {216, 40, 288}, 26, "fp64-mma 64x64x32 sm90"},
    {"d", "standard", {1768, 16, 128}, 5, "fp64-mma 128x16x16 sm90"},
    {"d", "standard", {4376, 24, 112}, 1, "fp64-mma 64x32x16 sm90"},
    {"d", "standard", {24, 40, 104}, 74, "fp64-mma 32x64x16 sm90"},
    {"d", "standard", {16, 4248, 136}, 1, "fp64-mma 16x128x16 sm90"},
    {"d", "standard", {2272, 24, 200}, 1, "fp64-mma 32x32x32 sm90"},
    {"d", "standard", {24, 24, 392}, 1, "fp64-mma 16x16x64 sm90"},
    {"d", "strict", {8, 8, 16}, 136, "tiny 4x4"},
    {"d", "strict", {72, 1456, 32}, 3, "fma 64x128"},
    {"d", "strict", {72, 40, 56}, 1, "fma 64x32"},
    {"c", "fast", {280, 2848, 112}, 1, "wgmma-tf32 128x256 sm90"},
    {"c", "standard", {376, 1064, 216}, 1, "split-fp16 sm90"},
    {"c", "standard", {120, 56, 104}, 50, "fp64-mma 64x64x16 sm90"},
    {"c", "standard", {3200, 24, 104}, 1, "fp64-mma 64x16x16 sm90"},
    {"c", "standard", {24, 3200, 136}, 1, "fp64-mma 32x32x16 sm90"},
    {"c", "standard", {40, 56, 104}, 36, "fp64-mma 16x64x16 sm90"},
    {"c", "standard", {24, 24, 216}, 1, "fp64-mma 16x16x32 sm90"},
    {"c", "strict", {8, 8, 16}, 146, "tiny 4x4"},
    {"c", "strict", {72, 72, 32}, 116, "fma 64x128"},
    {"c", "strict", {72, 48, 56}, 1, "fma 64x32"},
    {"z", "fast", {608, 648, 104}, 1, "fp64-mma-3m 64x64x16 sm90"},
    {"z", "standard", {1784, 1528, 1016}, 1, "int8 sm90"},
    {"z", "standard", {200, 1936, 104}, 1, "fp64-mma 64x64x16 sm90"},
    {"z", "standard", {2272, 40, 104}, 1, "fp64-mma 64x16x16 sm90"},
    {"z", "standard", {24, 88, 112}, 34, "fp64-mma 32x32x16 sm90"},
    {"z", "standard", {40, 2336, 104}, 1, "fp64-mma 16x64x16 sm90"},
    {"z", "standard", {24, 24, 200}, 1, "fp64-mma 16x16x32 sm90"},
    {"z", "strict", {8, 8, 24}, 690, "tiny 4x4"},
    {"z", "strict", {40, 40, 32}, 1, "fma 32x32"},
    {"hb", "standard", {160, 976, 448}, 12, "wgmma 256x256 sm90"},
    {"hb", "standard", {640, 144, 416}, 14, "wgmma 256x192 sm90"},
    {"hb", "standard", {136, 144, 424}, 1, "wgmma 128x128 sm90"},
    {"hb", "strict", {8, 8, 16}, 142, "tiny 4x4"},
    {"hb", "strict", {152, 136, 32}, 1, "fma 128x128"},

    /* Several tiles for each block, and a block with no tile beside its partner. */
    {"sh", "standard", {2168, 2136, 136}, 1, ""},
    {"d", "standard", {40008, 16, 24}, 1, "fp64-mma"},
    /* Packing takes several batches, and sums are carried in shared memory. */
    {"s", "standard", {520, 648, 5304}, 1, "split-fp16"},
    {"sc", "standard", {504, 512, 520}, 8, "split-fp16"},
    /* Several rounds of k in the tiny kernel. */
    {"sz", "strict", {16, 8, 40}, 5000, "tiny"},

    {"sdczhb", "strict", {40, 48, 4104}, 1, " split-k"},
    {"sdczhb", "standard", {16, 16, 32776}, 1, " split-k"},
    {"ch", "standard", {264, 248, 8200}, 1, " split-k"},
};

#endif
