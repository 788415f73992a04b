// The end of a tile whose lines are in doubt, in either format: a warp checks the sums of its
// strip, undoes their scaling, and writes those that pass.
//
// It loops over quarters of the strip. Unrolled, it would take longer to fetch than to run.
#pragma once

#include "cuda/kernels/gemm/split/carry.cuh"
#include "cuda/kernels/gemm/split/check.cuh"

namespace blasgpu::cuda {

// A thread knows its own 2 lines of A. Of B, each lane knows one line of the quarter.
template <class T, class Format>
class DoubtfulStrip {
public:
    // Of the sums that were chosen.
    SumMask failed = 0;
    int unserved = 0; // those, and the ones with a lone line, Inf or NaN

    __device__ DoubtfulStrip(const SplitGemm<T> &split, const Work &work)
        : split_(split), work_(work), thread_(thread_index_anew()) {
#pragma unroll
        for (int i = 0; i < 2; ++i)
            rows_[i] = line(split.a, split.a_panel(work),
                            first_line_of_thread(thread_) + line_offset(2 * i));
    }

    template <EpilogueCode Code>
    __device__ void finish(SplitSums &sums, const Carry &carry, SumMask chosen) {
        Line next = col_of_lane(0);
        const Risk worst_row = worst_of_rows();
        with_target<Code>(split_.gemm, work_.piece, [&](const Target<T> &tile) {
#pragma unroll 1
            for (int quarter = 0; quarter < 4; ++quarter, chosen >>= kSums) {
                thread_ = thread_index_anew();
                col_ = next, next = col_of_lane((quarter + 1) % 4);
                const uint32_t wanted = chosen & in_result(quarter);
                float own[kSums];
#pragma unroll
                for (int e = 0; e < 64; ++e) (e < kSums ? own[e] : sums[e - kSums]) = sums[e];

                uint32_t fails = 0;
                if (__any_sync(~0u, least_sum(worst_row, col_.risk) > 0))
                    fails = short_sums(own, carry, quarter);
                undo_scaling(own);
                const uint32_t unsplit =
                    sums_of_lines([](LineInfo line) { return line.is_unsplit(); });
                if (__any_sync(~0u, unsplit)) {
                    if (__any_sync(~0u, Format::may_invent_nan(worst_row, col_.risk)))
                        fails |= nans(own);
                    gather(own, quarter, wanted & ~with_both_parts(nans(own)));
                }
                fails = with_both_parts(fails) & wanted;
                write_strip(own, target_of_thread(tile, work_, thread_).from(0, quarter * kCols),
                            wanted & ~fails);
                failed |= SumMask(fails) << quarter * kSums;
                unserved += __popc(fails | (unsplit & wanted));
            }
        });
    }

private:
    static constexpr int kCols = kPanelLines / 4, kSums = kCols / 2;
    static constexpr uint32_t kUpper = kUpperLineSums & 0xffff;

    struct Line {
        LineInfo info;
        Risk risk;
    };
    __device__ static Line line(const PackedOperand &operand, int64_t panel, int in_panel) {
        const LineInfo info = operand.lines[panel * kPanelLines + in_panel];
        return {info, Format::risk(info, operand.ranges[panel * kPanelLines + in_panel])};
    }
    __device__ Line col_of_lane(int quarter) const {
        return line(split_.b, split_.b_panel(work_), quarter * kCols + thread_ % 32);
    }
    // Fetches a value from the lane that knows the column of sum `e`.
    template <class Value>
    __device__ Value of_col(int e, Value value) const {
        return __shfl_sync(~0u, value, first_col_of_thread(thread_) + col_offset(e));
    }
    // Calls `body` with the upper of the two sums in each of the thread's columns.
    template <class Body>
    __device__ static void for_each_col(Body body) {
#pragma unroll
        for (int j = 0; j < kSums / 2; ++j) body(j / 2 * 4 + j % 2);
    }
    __device__ int row(int i) const {
        return row_of_real_line<T>(work_.a_panel * kPanelLines + first_line_of_thread(thread_) +
                                   line_offset(2 * i));
    }
    __device__ int first_col(int quarter) const {
        return work_.piece.col * kPanelLines + quarter * kCols + first_col_of_thread(thread_);
    }

    // ---- Masks of a quarter's sums ----

    __device__ uint32_t in_result(int quarter) const {
        const auto left_of = [&](int col) {
            const int count = min(max(col - first_col(quarter), 0), kCols);
            const uint32_t rest = count % 8 == 0 ? 0 : count % 8 == 1 ? 0b0101 : 0b1111;
            return ((rest + 1) << count / 8 * 4) - 1;
        };
        const Triangle &triangle = split_.triangle;
        uint32_t sums = 0;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            uint32_t in_row = row(i) < split_.gemm.m ? kUpper << 2 * i : 0;
            if (triangle.place == Triangle::kInResult)
                in_row &= left_of(row(i) + triangle.is_lower) ^ (triangle.is_lower ? 0 : ~0u);
            sums |= in_row;
        }
        return sums & left_of(split_.gemm.n);
    }

    // Those of which either line passes the test.
    template <class Test>
    __device__ uint32_t sums_of_lines(Test test) const {
        // Two bits of each byte are this thread's, and they move together.
        uint32_t cols =
            __ballot_sync(~0u, test(col_.info)) >> first_col_of_thread(thread_) & 0x03030303;
        cols = (cols | cols >> 4) & 0x00330033;
        cols = (cols | cols >> 8) & kUpper;
        return (test(rows_[0].info) ? kUpper : cols) | (test(rows_[1].info) ? kUpper : cols) << 2;
    }

    __device__ static uint32_t with_both_parts(uint32_t sums) {
        return kIsComplex<T> ? ((sums | sums >> 2) & kUpper) * 0b101 : sums;
    }

    __device__ static uint32_t nans(const float (&sums)[kSums]) {
        uint32_t found = 0;
#pragma unroll
        for (int e = 0; e < kSums; ++e) found |= isnan(sums[e]) << e;
        return found;
    }

    // ---- The check ----

    __device__ float least_sum(Risk row, Risk col) const {
        return Format::least_sum(row, col, work_.k_blocks * kBlockDepth);
    }

    __device__ Risk worst_of_rows() const {
        Risk worst = worse(rows_[0].risk, rows_[1].risk);
#pragma unroll
        for (int gap = 4; gap < 32; gap *= 2)
            worst = worse(worst,
                          {__shfl_xor_sync(~0u, worst.x, gap), __shfl_xor_sync(~0u, worst.y, gap)});
        return worst;
    }

    // It collects sign bits, since comparisons would wait for each other's predicates.
    __device__ uint32_t short_sums(const float (&sums)[kSums], const Carry &carry,
                                   int quarter) const {
        const Carry::Eight partial_sums[] = {carry.last_taken(2 * quarter),
                                             carry.last_taken(2 * quarter + 1)};
        float margins[kSums];
        for_each_col([&](int upper) {
            const Risk col{of_col(upper, col_.risk.x), of_col(upper, col_.risk.y)};
#pragma unroll
            for (int e = upper; e < upper + 4; e += 2)
                margins[e] = margin(sums[e], partial_sums[e / 8][e % 8],
                                    least_sum(rows_[e / 2 % 2].risk, col));
        });
        uint32_t found = 0;
#pragma unroll
        for (int e = kSums - 1; e >= 0; --e)
            found = __funnelshift_l(__float_as_uint(margins[e]), found, 1);
        return found;
    }

    // ---- The results ----

    __device__ void undo_scaling(float (&sums)[kSums]) const {
        for_each_col([&](int upper) {
            const float col_root = of_col(upper, Format::root(col_.info));
#pragma unroll
            for (int e = upper; e < upper + 4; e += 2) {
                const float root = Format::root(rows_[e / 2 % 2].info) * col_root;
                sums[e] = sums[e] * root * root;
            }
        });
    }

    // Where a lone line has its nonzero, or -1. In any other piece, its sums are right as they are.
    __device__ int lone_k(LineInfo line) const {
        const bool is_here =
            unsigned(line.lone_k() / kBlockDepth - work_.first_k_block) < work_.k_blocks;
        return line.is_lone() && is_here ? line.lone_k() / kRealsIn<T> : -1;
    }

    // Unless it is NaN, a sum with a lone line is a single product, of the caller's own values.
    __device__ void gather(float (&sums)[kSums], int quarter, uint32_t wanted) const {
        wanted &= sums_of_lines([&](LineInfo line) { return lone_k(line) >= 0; });
        if (!__any_sync(~0u, wanted)) return;
        const DeviceGemm<T> &gemm = split_.gemm;
        T a[kSums], b[kSums];
        for_each_col([&](int upper) {
            const int col_k = of_col(upper, lone_k(col_.info));
#pragma unroll
            for (int e = upper; e < upper + 4; e += 2 * kRealsIn<T>) {
                const int row_k = lone_k(rows_[e / 2 % 2].info), k = row_k >= 0 ? row_k : col_k;
                a[e] = load_if(wanted >> e & 1, gemm.a.at(work_.piece.item, row(e / 2 % 2), k));
                b[e] = load_if(wanted >> e & 1,
                               gemm.b.at(work_.piece.item, first_col(quarter) + col_offset(e), k));
            }
        });
        for_each_col([&](int upper) {
#pragma unroll
            for (int e = upper; e < upper + 4; e += 2 * kRealsIn<T>) {
                if (!(wanted >> e & 1)) continue;
                const T product = multiply_add(conjugate_if(gemm.a.conjugated, a[e]),
                                               conjugate_if(gemm.b.conjugated, b[e]), T{});
                if constexpr (kIsComplex<T>)
                    sums[e] = product.x, sums[e + 2] = product.y;
                else
                    sums[e] = product;
            }
        });
    }

    const SplitGemm<T> &split_;
    const Work &work_;
    unsigned thread_;
    Line rows_[2], col_;
};

} // namespace blasgpu::cuda
