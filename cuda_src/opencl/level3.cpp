// The routines beside gemm, each as products and small kernels of our own. CLBlast's versions would
// not keep the accuracy promise: its trsm inverts blocks, and its trmm multiplies Inf by the zeros
// of the other triangle.
#include <algorithm>

#include "base/problems/halves.hpp"
#include "opencl/call.hpp"
#include "opencl/clblast.hpp"
#include "opencl/kernels.hpp"
#include "opencl/transfer.hpp"

namespace blasgpu::opencl {
namespace {

// Smaller parts would take next to for ever.
constexpr size_t kLeastCutBytes = 4 << 10;

// It spoils some of the other triangle, which is never downloaded.
void add_to_triangle(Session &session, const Operation &update) {
    multiply_triangle(session, update.as_gemm(), update.c.is_lower() != update.c.matrix.row_major);
}

void compute(Session &session, const Operation &operation) {
    const Operand &a = operation.a, &c = operation.c;
    switch (operation.kind) {
    case Kind::kRescale:
        if (c.is_read) scale(session, c.matrix, operation.beta);
        break;
    case Kind::kProduct:
        if (a.is_mirrored()) fill_other_triangle(session, a);
        if (a.is_hermitian()) make_diagonal_real(session, a);
        multiply(session, operation.as_gemm());
        break;
    case Kind::kRankK:
    case Kind::kRank2K:
        add_to_triangle(session, operation);
        if (operation.kind == Kind::kRank2K) add_to_triangle(session, operation.second_term());
        break;
    default:
        if (a.rows() <= kMostTriangleRows) return apply_triangle(session, operation);
        for (const Operation &part : halves_of_triangle(operation)) compute(session, part);
    }
}

Needs needs_of(const Operation &operation) {
    return {size_t(operation.a.matrix.bytes()), size_t(operation.b.matrix.bytes()),
            size_t(operation.c.matrix.bytes()), 0};
}

void run_whole(Session &session, const Operation &host, Progress &progress) {
    session.reserve(needs_of(host));
    Operation device = host;
    for (const Slot slot : {kA, kB, kC}) {
        const Operand &given = *host.operands()[slot];
        if (given.empty()) continue;
        Operand &copy = *device.operands()[slot] = given.dense_at(Session::address_of(slot), kHost);
        if (given.is_read)
            upload(session, given, copy);
        else
            scale(session, copy.matrix, {0});
    }
    // The imaginary parts of the diagonal count as 0 before, and must be 0 after.
    if (device.c.is_hermitian()) make_diagonal_real(session, device.c);
    compute(session, device);
    if (device.c.is_hermitian()) make_diagonal_real(session, device.c);
    session.finish();
    progress.output_changed = true;
    download(session, host.c, device.c);
}

// What does not fit is cut in halves, again and again. The shares are of the whole call.
bool run_part(Session &session, const Operation &operation, Progress &progress, double from,
              double to) {
    progress.begin_part(from, to);
    if (operation.is_gemm()) return run(session, operation.as_gemm(), progress);
    progress.report(0);
    if (session.fits(needs_of(operation))) {
        run_whole(session, operation, progress);
        return false;
    }
    const std::vector<Operation> parts = halves(operation);
    const double share = (to - from) / double(parts.size());
    for (const Operation &part : parts)
        run_part(session, part, progress, from, from + share), from += share;
    return true;
}

} // namespace

bool run(Session &session, const Operation &level_3, Progress &progress) {
    // Asked now, because a later part would fail with the output half written.
    if (!session.fits(needs_of(level_3)) &&
        !session.fits({kLeastCutBytes, kLeastCutBytes, kLeastCutBytes}))
        session.fail_for_lack_of_room();
    return run_part(session, level_3, progress, 0, 1);
}

} // namespace blasgpu::opencl
