/* Small products that between them reach every kernel on an H100. Without a GPU, tests/pipeline
 * checks that they still do. */
#ifndef KERNEL_CASES_H
#define KERNEL_CASES_H

/* Types are the first letters of the routines, with b for bf16gemm. Sides are multiples of a
 * vector, and reach the same kernel if each is one less. k spans enough steps that shared memory is
 * reused. */
static const struct {
    const char *types, *kernels, *accuracy;
    int sides[3], count;
    const char *method; /* how blasgpu_last_kernel's method begins, or just " split-k" */
} KERNEL_CASES[] = {
    {"s", "auto", "fast", {3352, 552, 216}, 1, "wgmma-tf32 256x256 sm90"},
    {"s", "auto", "fast", {888, 616, 360}, 1, "wgmma-tf32 128x128 sm90"},
    {"s", "auto", "standard", {816, 968, 488}, 1, "split-fp16 sm90"},
    {"s", "auto", "standard", {3504, 48, 104}, 8, "fp64-mma 128x64x16 sm90"},
    {"s", "auto", "standard", {72, 24, 112}, 222, "fp64-mma 128x32x16 sm90"},
    {"s", "auto", "standard", {40, 48, 120}, 203, "fp64-mma 64x64x16 sm90"},
    {"s", "auto", "standard", {56, 48, 208}, 70, "fp64-mma 64x64x32 sm90"},
    {"s", "auto", "standard", {72, 552, 104}, 16, "fp64-mma 32x128x16 sm90"},
    {"s", "auto", "standard", {4616, 40, 200}, 1, "fp64-mma 128x16x32 sm90"},
    {"s", "auto", "standard", {40, 2208, 104}, 1, "fp64-mma 64x32x16 sm90"},
    {"s", "auto", "standard", {24, 4384, 136}, 1, "fp64-mma 32x64x16 sm90"},
    {"s", "auto", "standard", {40, 4256, 104}, 1, "fp64-mma 16x128x16 sm90"},
    {"s", "auto", "standard", {16, 1520, 200}, 6, "fp64-mma 16x128x32 sm90"},
    {"s", "auto", "standard", {24, 3176, 200}, 1, "fp64-mma 32x32x32 sm90"},
    {"s", "auto", "standard", {24, 24, 480}, 70, "fp64-mma 32x32x64 sm90"},
    {"s", "auto", "standard", {24, 24, 776}, 1, "fp64-mma 16x16x128 sm90"},
    {"s", "auto", "strict", {8, 8, 16}, 341, "tiny 4x4"},
    {"s", "auto", "strict", {72, 2312, 40}, 6, "fma 128x128"},
    {"s", "auto", "strict", {72, 2152, 104}, 1, "fma 64x64"},
    {"s", "auto", "strict", {80, 40, 104}, 1, "fma 64x32"},
    {"d", "auto", "standard", {3320, 3576, 2808}, 1, "int8 sm90"},
    {"d", "auto", "standard", {624, 304, 104}, 8, "fp64-mma 128x128x16 sm90"},
    {"d", "auto", "standard", {1064, 48, 224}, 12, "fp64-mma 128x64x32 sm90"},
    {"d", "auto", "standard", {40, 2544, 224}, 6, "fp64-mma 64x128x32 sm90"},
    {"d", "auto", "standard", {40, 136, 144}, 28, "fp64-mma 64x64x16 sm90"},
    {"d", "auto", "standard", {216, 40, 288}, 26, "fp64-mma 64x64x32 sm90"},
    {"d", "auto", "standard", {1768, 16, 128}, 5, "fp64-mma 128x16x16 sm90"},
    {"d", "auto", "standard", {4376, 24, 112}, 1, "fp64-mma 64x32x16 sm90"},
    {"d", "auto", "standard", {24, 40, 104}, 74, "fp64-mma 32x64x16 sm90"},
    {"d", "auto", "standard", {16, 4248, 136}, 1, "fp64-mma 16x128x16 sm90"},
    {"d", "auto", "standard", {2272, 24, 200}, 1, "fp64-mma 32x32x32 sm90"},
    {"d", "auto", "standard", {24, 24, 392}, 1, "fp64-mma 16x16x64 sm90"},
    {"d", "auto", "strict", {8, 8, 16}, 136, "tiny 4x4"},
    {"d", "auto", "strict", {72, 1456, 32}, 3, "fma 64x128"},
    {"d", "auto", "strict", {72, 40, 56}, 1, "fma 64x32"},
    {"c", "auto", "fast", {280, 2848, 112}, 1, "wgmma-tf32 128x256 sm90"},
    {"c", "auto", "standard", {376, 1064, 216}, 1, "split-fp16 sm90"},
    {"c", "auto", "standard", {120, 56, 104}, 50, "fp64-mma 64x64x16 sm90"},
    {"c", "auto", "standard", {3200, 24, 104}, 1, "fp64-mma 64x16x16 sm90"},
    {"c", "auto", "standard", {24, 3200, 136}, 1, "fp64-mma 32x32x16 sm90"},
    {"c", "auto", "standard", {40, 56, 104}, 36, "fp64-mma 16x64x16 sm90"},
    {"c", "auto", "standard", {24, 24, 216}, 1, "fp64-mma 16x16x32 sm90"},
    {"c", "auto", "strict", {8, 8, 16}, 146, "tiny 4x4"},
    {"c", "auto", "strict", {72, 72, 32}, 116, "fma 64x128"},
    {"c", "auto", "strict", {72, 48, 56}, 1, "fma 64x32"},
    {"z", "auto", "fast", {608, 648, 104}, 1, "fp64-mma-3m 64x64x16 sm90"},
    {"z", "auto", "standard", {1784, 1528, 1016}, 1, "int8 sm90"},
    {"z", "auto", "standard", {200, 1936, 104}, 1, "fp64-mma 64x64x16 sm90"},
    {"z", "auto", "standard", {2272, 40, 104}, 1, "fp64-mma 64x16x16 sm90"},
    {"z", "auto", "standard", {24, 88, 112}, 34, "fp64-mma 32x32x16 sm90"},
    {"z", "auto", "standard", {40, 2336, 104}, 1, "fp64-mma 16x64x16 sm90"},
    {"z", "auto", "standard", {24, 24, 200}, 1, "fp64-mma 16x16x32 sm90"},
    {"z", "auto", "strict", {8, 8, 24}, 690, "tiny 4x4"},
    {"z", "auto", "strict", {40, 40, 32}, 1, "fma 32x32"},
    {"hb", "auto", "standard", {280, 3384, 712}, 2, "wgmma 256x256 sm90"},
    {"hb", "auto", "standard", {1544, 1352, 520}, 1, "wgmma 256x192 sm90"},
    {"hb", "auto", "standard", {576, 992, 816}, 1, "wgmma 128x128 sm90"},
    {"hb", "auto", "strict", {8, 8, 16}, 142, "tiny 4x4"},
    {"hb", "auto", "strict", {152, 136, 32}, 1, "fma 128x128"},

    {"s", "sm80", "fast", {3488, 904, 264}, 1, "mma-tf32 128x256 sm80"},
    {"s", "sm80", "fast", {1736, 928, 128}, 1, "mma-tf32 128x64 sm80"},
    {"s", "sm80", "fast", {1464, 360, 128}, 1, "mma-tf32 64x64 sm80"},
    {"s", "sm80", "fast", {72, 728, 200}, 1, "mma-tf32 32x32 sm80"},
    {"s", "sm80", "standard", {264, 1952, 576}, 1, "split-fp16 sm80"},
    {"d", "sm86", "standard", {136, 80, 128}, 1, "int8 sm80"},
    {"d", "sm80", "standard", {2176, 936, 384}, 1, "fp64-mma 128x64x16 sm80"},
    {"d", "sm80", "standard", {40, 40, 128}, 1, "fp64-mma 32x32x16 sm80"},
    {"c", "sm80", "standard", {152, 1672, 264}, 1, "split-fp16 sm80"},
    {"z", "sm86", "standard", {96, 48, 128}, 1, "int8 sm80"},
    {"z", "sm80", "standard", {200, 520, 144}, 1, "fp64-mma 64x32x16 sm80"},
    {"hb", "sm80", "standard", {1616, 1304, 536}, 1, "mma 128x256 sm80"},
    {"hb", "sm80", "standard", {1672, 912, 256}, 1, "mma 128x64 sm80"},
    {"hb", "sm80", "standard", {488, 776, 280}, 1, "mma 64x64 sm80"},
    {"hb", "sm86", "standard", {40, 40, 528}, 1, "mma 32x32 sm80"},

    {"s", "auto", "standard", {2056, 2120, 8}, 1, "shallow 128x64"},
    {"dc", "auto", "strict", {1032, 520, 8}, 1, "shallow 128x32"},
    {"z", "auto", "standard", {2056, 1064, 8}, 1, "shallow 128x16"},
    {"hb", "auto", "strict", {1032, 520, 16}, 1, "shallow 128x64"},
    {"sdcz", "auto", "strict", {24, 16, 264}, 1, "deep 16x8"},
    {"dz", "sm86", "standard", {16, 8, 40008}, 1, "deep 16x8"},

    /* Several tiles for each block, and a block with no tile beside its partner. */
    {"sh", "auto", "standard", {2168, 2136, 136}, 1, ""},
    {"d", "auto", "standard", {40008, 16, 24}, 1, "fp64-mma"},
    /* Packing takes several batches, and sums are carried in shared memory. */
    {"s", "auto", "standard", {520, 648, 5304}, 1, "split-fp16"},
    {"sc", "auto", "standard", {504, 512, 520}, 8, "split-fp16"},
    /* Several rounds of k in the tiny kernel. */
    {"sz", "auto", "strict", {16, 8, 40}, 5000, "tiny"},

    {"sdczhb", "auto", "strict", {40, 48, 4104}, 1, " split-k"},
    {"sdczhb", "auto", "standard", {16, 16, 32776}, 1, " split-k"},
    {"sdczhb", "sm80", "standard", {136, 72, 8200}, 1, " split-k"},
    {"ch", "auto", "standard", {264, 248, 8200}, 1, " split-k"},
};

#endif
