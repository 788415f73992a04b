// The arithmetic of rotg and rotmg, for host code and for kernels alike.
#pragma once

#include <cmath>

#include "base/types.hpp"

#ifdef __CUDACC__
#define BLASGPU_HOST_DEVICE __host__ __device__
#else
#define BLASGPU_HOST_DEVICE
#endif

namespace blasgpu {

namespace rotation {

// A pair of numbers, held as (x, y) times 2^exponent so that their squares stay in range.
template <class Real>
struct Scaled {
    Real x, y, length;
    int exponent;
};

template <class Real>
BLASGPU_HOST_DEVICE Scaled<Real> scaled(Real x, Real y) {
    const Real larger = std::fmax(std::fabs(x), std::fabs(y));
    const int exponent = larger > 0 && std::isfinite(larger) ? std::ilogb(larger) : 0;
    x = std::scalbn(x, -exponent);
    y = std::scalbn(y, -exponent);
    return {x, y, std::sqrt(x * x + y * y), exponent};
}

// The values of param[0], which say which entries of H are stored.
enum Form { kIdentity = -2, kFull = -1, kOffDiagonal = 0, kDiagonal = 1 };

// Brings a weight between 2^-24 and 2^24, and returns the power of two by which its row of H must
// grow to make up for that.
template <class Real>
BLASGPU_HOST_DEVICE int rebalance(Real &weight) {
    constexpr int step = 12;
    constexpr Real limit = 1 << 2 * step;
    int exponent = 0;
    if (weight == 0 || !std::isfinite(weight)) return exponent;
    for (; std::fabs(weight) >= limit; exponent += step) weight /= limit;
    for (; std::fabs(weight) <= 1 / limit; exponent -= step) weight *= limit;
    return exponent;
}

} // namespace rotation

// Finds c and s with c a + s b = r and c b - s a = 0. a becomes r, which has the sign of the larger
// input. b becomes the one number from which BLAS's callers recover c and s.
template <class Real>
BLASGPU_HOST_DEVICE void make_rotation(Real &a, Real &b, Real &c, Real &s) {
    if (b == 0) {
        c = 1;
        s = b = 0;
    } else if (a == 0) {
        a = b;
        c = 0;
        s = b = 1;
    } else {
        const bool a_is_larger = std::fabs(a) > std::fabs(b);
        const auto pair = rotation::scaled(a, b);
        const Real r = std::copysign(pair.length, a_is_larger ? a : b);
        c = pair.x / r;
        s = pair.y / r;
        a = std::scalbn(r, pair.exponent);
        b = a_is_larger ? s : c == 0 ? 1 : 1 / c;
    }
}

// Finds c >= 0 and s with c a + s b = r and c b - conj(s) a = 0. a becomes r, and keeps its phase.
template <class Real>
BLASGPU_HOST_DEVICE void make_rotation(Complex<Real> &a, const Complex<Real> &b, Real &c,
                                       Complex<Real> &s) {
    if (b.re == 0 && b.im == 0) {
        c = 1;
        s = {0, 0};
        return;
    }
    // Each has a scale of its own, since the phase of a counts however small a is beside b.
    const auto f = rotation::scaled(a.re, a.im), g = rotation::scaled(b.re, b.im);
    const bool a_is_zero = f.length == 0;
    const int exponent = a_is_zero || g.exponent > f.exponent ? g.exponent : f.exponent;
    const int f_shift = f.exponent - exponent, g_shift = g.exponent - exponent;
    const Real length = std::sqrt(std::scalbn(f.x * f.x + f.y * f.y, 2 * f_shift) +
                                  std::scalbn(g.x * g.x + g.y * g.y, 2 * g_shift));
    const Complex<Real> phase = {a_is_zero ? 1 : f.x / f.length, a_is_zero ? 0 : f.y / f.length};
    c = a_is_zero ? 0 : std::scalbn(f.length / length, f_shift);
    s = {std::scalbn((phase.re * g.x + phase.im * g.y) / length, g_shift),
         std::scalbn((phase.im * g.x - phase.re * g.y) / length, g_shift)};
    a = {std::scalbn(phase.re * length, exponent), std::scalbn(phase.im * length, exponent)};
}

// Finds the H that zeroes the second of (x1, y1), and new weights such that H^T diag(d1, d2) H is
// the old diag(d1, d2). If there are none, all becomes 0. param is {form, h11, h21, h12, h22}, and
// entries that the form implies are left alone.
template <class Real>
BLASGPU_HOST_DEVICE void make_scaled_rotation(Real &d1, Real &d2, Real &x1, Real y1, Real *param) {
    using namespace rotation;
    const Real weighted_x = d1 * x1, weighted_y = d2 * y1;
    if (weighted_y == 0 && !(d1 < 0)) {
        param[0] = kIdentity;
        return;
    }
    const Real x_energy = weighted_x * x1, y_energy = weighted_y * y1;
    const bool x_leads = std::fabs(x_energy) > std::fabs(y_energy);
    const Real h11 = x_leads ? 1 : weighted_x / weighted_y;
    const Real h21 = x_leads ? -y1 / x1 : -1;
    const Real h12 = x_leads ? weighted_y / weighted_x : 1;
    const Real h22 = x_leads ? 1 : x1 / y1;
    const Real determinant = h11 * h22 - h12 * h21;
    if (d1 < 0 || (x_leads ? !(determinant > 0) : y_energy < 0)) {
        param[0] = kFull;
        d1 = d2 = x1 = param[1] = param[2] = param[3] = param[4] = 0;
        return;
    }
    const Real leading_weight = x_leads ? d1 : d2, other_weight = x_leads ? d2 : d1;
    d1 = leading_weight / determinant;
    d2 = other_weight / determinant;
    const int top = rebalance(d1), bottom = rebalance(d2);
    x1 = std::scalbn((x_leads ? x1 : y1) * determinant, top);

    const Form form = top != 0 || bottom != 0 ? kFull : x_leads ? kOffDiagonal : kDiagonal;
    param[0] = form;
    if (form != kOffDiagonal) {
        param[1] = std::scalbn(h11, top);
        param[4] = std::scalbn(h22, bottom);
    }
    if (form != kDiagonal) {
        param[2] = std::scalbn(h21, bottom);
        param[3] = std::scalbn(h12, top);
    }
}

} // namespace blasgpu
