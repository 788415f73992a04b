// GEMM on the A100's FP64 tensor cores. Its tiles, layout and sums are those of Hopper's kernel.
#include "cuda/kernels/gemm/fp64/copier.cuh"
#include "cuda/kernels/gemm/fp64/tile.cuh"
#include "cuda/kernels/gemm/sm80/launchers.hpp"
#include "cuda/kernels/gemm/sm80/main_loop.cuh"

namespace blasgpu::cuda::sm80 {

namespace {

template <class T>
struct Fp64Gemm {
    DeviceGemm<T> gemm;
};

// Four warps, in two rows.
template <class T, int Rows, int Cols, int Stages, int Blocks, int Step = 16,
          class I = fp64::Tile<T, Rows, Cols, Step, Rows / 2, Cols / 2, 1, Blocks, 4, false, false>>
struct Fp64Recipe : UsualRecipe, I {
    using Problem = Fp64Gemm<T>;
    using Stage = typename I::Stage;
    static constexpr int kThreads = I::kConsumers, kDepth = Step;

    union Memory {
        Stage stages[Stages];
        typename I::Finished finished;
    };

    __device__ static void compute(const Problem &problem, const Work &work, Memory &memory) {
        const DeviceGemm<T> &gemm = problem.gemm;
        if (gemm.pieces.is_dropped(work.index)) return;
        fp64::Patch<I> patch(gemm);
        gemm.with_layouts(
            [&](auto a, auto b) { multiply<a.value, b.value>(patch, gemm, work, memory); });
        with_target<EpilogueCode::kInline>(gemm, work.piece, [&](const Target<T> &tile) {
            fp64::write_tile(patch, memory.finished, tile);
        });
        __syncthreads();
    }

private:
    template <bool AKMajor, bool BKMajor>
    __device__ static void multiply(fp64::Patch<I> &patch, const DeviceGemm<T> &gemm,
                                    const Work &work, Memory &memory) {
        fp64::SlabCopier<I, Rows> a(gemm.a);
        fp64::SlabCopier<I, Cols> b(gemm.b);
        a.begin(work.piece, work.piece.row), b.begin(work.piece, work.piece.col);
        const int depth = work.piece.depth;
        const int whole_steps =
            a.has_all_lines_in_vectors() && b.has_all_lines_in_vectors() ? depth / Step : 0;
        for_each_step(
            work.k_blocks, memory.stages,
            [&](int step, Stage &stage) {
                if (step < whole_steps) {
                    a.template start_whole<AKMajor>(stage.a),
                        b.template start_whole<BKMajor>(stage.b);
                } else {
                    a.start(stage.a, depth - step * Step);
                    b.start(stage.b, depth - step * Step);
                }
            },
            [&](int, const Stage &stage, auto refill) {
                refill();
                patch.template multiply_stage<AKMajor, BKMajor>(stage);
            });
    }
};

// Type, rows, columns, stages, and blocks on a multiprocessor.
using Recipes = Instances<Fp64Recipe<double, 128, 64, 3, 2>, Fp64Recipe<double, 32, 32, 4, 4>,
                          Fp64Recipe<ComplexDouble, 64, 32, 3, 2>>;

} // namespace

void launch_fp64_mma(const KernelCall &call) {
    Recipes::with_chosen(call.choice, [&](auto recipe) {
        const DeviceGemm<typename decltype(recipe)::Element> gemm(call);
        launch_main_loop<decltype(recipe)>(call, {gemm}, gemm.pieces.count());
    });
}

} // namespace blasgpu::cuda::sm80
