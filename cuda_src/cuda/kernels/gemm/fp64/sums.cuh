// Three ways to keep the sums of a warp's patch on the FP64 tensor cores.
//
// The factors are `Atoms` atoms of every 8 lines. Each `add` covers one band of 16 rows.
// Of an 8 x 8 block of sums, lane l holds row l / 4, and columns 2 (l % 4) + e.
#pragma once

#include "cuda/kernels/numbers.cuh"
#include "cuda/kernels/sm80/ptx.cuh"

namespace blasgpu::cuda::fp64 {

template <class T, int Down, int Across, int Atoms>
struct Factors {
    T a[Down][Atoms], b[Across][Atoms];
};

// On the sign bit, which keeps it out of the FP64 units.
__device__ inline double negate_if(bool wanted, double value) {
    return __hiloint2double(__double2hiint(value) ^ unsigned(wanted) << 31, __double2loint(value));
}

// Back and forth, so that each product shares a factor with the one before.
template <int Across>
__device__ constexpr int column_in_turn(int row, int turn) {
    return row % 2 ? Across - 1 - turn : turn;
}

template <int Down, int Across>
class RealSums {
public:
    template <class T, int Atoms, class OfA, class OfB>
    __device__ void add(const Factors<T, Down, Across, Atoms> &factors, int band, OfA of_a,
                        OfB of_b) {
#pragma unroll
        for (int turn = 0; turn < Across; ++turn) {
            const int j = column_in_turn<Across>(band, turn);
            double a[2 * Atoms], b[Atoms];
#pragma unroll
            for (int e = 0; e < 2 * Atoms; ++e) a[e] = of_a(factors.a[2 * band + e % 2][e / 2]);
#pragma unroll
            for (int e = 0; e < Atoms; ++e) b[e] = of_b(factors.b[j][e]);
            fp64_mma(sums_[band][j], a, b);
        }
    }
    template <class T, int Atoms>
    __device__ void add(const Factors<T, Down, Across, Atoms> &factors, int band, bool) {
        const auto widened = [](T value) { return double(value); };
        add(factors, band, widened, widened);
    }

    __device__ double at(int i, int j, int e) const { return sums_[i / 2][j][i % 2 * 2 + e]; }

private:
    double sums_[Down / 2][Across][4] = {};
};

// A complex number of A is the real block (re, -im; im, re), and one of B the column (re; im).
template <int Down, int Across>
class ComplexSums {
public:
    template <class T, int Atoms>
    __device__ void add(const Factors<T, Down, Across, Atoms> &factors, int band,
                        bool conjugates_a) {
#pragma unroll
        for (int i = 2 * band; i < 2 * band + 2; ++i) {
#pragma unroll
            for (int turn = 0; turn < Across; ++turn) {
                const int j = column_in_turn<Across>(i, turn);
                double a[4 * Atoms], b[2 * Atoms];
#pragma unroll
                for (int atom = 0; atom < Atoms; ++atom) {
                    const T x = factors.a[i][atom], y = factors.b[j][atom];
                    a[4 * atom] = a[4 * atom + 3] = x.x;
                    a[4 * atom + 1] = negate_if(conjugates_a, x.y);
                    a[4 * atom + 2] = negate_if(!conjugates_a, x.y);
                    b[2 * atom] = y.x, b[2 * atom + 1] = y.y;
                }
                fp64_mma(sums_[i][j], a, b);
            }
        }
    }

    __device__ ComplexDouble at(int i, int j, int e) const {
        return {sums_[i][j][e], sums_[i][j][2 + e]};
    }

private:
    double sums_[Down][Across][4] = {};
};

// The 3M method: three real products for four. The imaginary part comes from a subtraction, so its
// error is small only beside the whole.
template <int Down, int Across>
class ThreeProductSums {
public:
    template <class T, int Atoms>
    __device__ void add(const Factors<T, Down, Across, Atoms> &factors, int band,
                        bool conjugates_a) {
        const auto re = [](T value) { return double(value.x); };
        const auto a_im = [&](T value) { return negate_if(conjugates_a, value.y); };
        const auto b_im = [](T value) { return double(value.y); };
        of_re_.add(factors, band, re, re);
        of_im_.add(factors, band, a_im, b_im);
        of_both_.add(
            factors, band, [&](T a) { return re(a) + a_im(a); },
            [&](T b) { return re(b) + b_im(b); });
    }

    __device__ ComplexDouble at(int i, int j, int e) const {
        const double re = of_re_.at(i, j, e), im = of_im_.at(i, j, e);
        return {re - im, of_both_.at(i, j, e) - re - im};
    }

private:
    RealSums<Down, Across> of_re_, of_im_, of_both_;
};

} // namespace blasgpu::cuda::fp64
