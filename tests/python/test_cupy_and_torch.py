"""CuPy's and PyTorch's device arrays, where those are installed."""

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, SMALL, assert_product, assert_ran, factors, normal, traced

from pyblasgpu import asarray, dot, last_kernel, last_transfer, matmul, norm, vdot


def test_cupy_both_ways(cupy, sizes):
    a, b = factors(*sizes)
    c = matmul(cupy.asarray(a), cupy.asarray(b.T.copy()).T)
    assert_ran("cuda", sizes)
    shared = cupy.asarray(c)
    assert shared.data.ptr == c.__cuda_array_interface__["data"][0]
    assert_product(shared.get(), a, b)
    assert_product(cupy.asarray(c.T).get().T, a, b)

    out = cupy.zeros((sizes[0], 2 * sizes[1]), cupy.float32)
    matmul(cupy.asarray(a)[:, ::-1], b[::-1], out=out[:, ::2])
    assert_product(out.get()[:, ::2], a, b)
    assert not out.get()[:, 1::2].any()


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.float16, np.float32])
def test_cupy_views_and_types_stay_on_the_gpu(cupy, sizes, dtype):
    m, n, k = sizes
    a, row = np.abs(4 * normal(2 * m, 3 * k)).astype(dtype), normal(n)
    out = cupy.zeros((m, 2 * n), np.float64)
    b = cupy.broadcast_to(cupy.asarray(row), (k, n))
    _, peak = traced(matmul, cupy.asarray(a)[::-2, ::3], b, out[::-1, ::2])
    assert last_transfer() == (0, 0, 0) and peak < 500_000
    assert_ran("cuda", sizes)
    assert_product(out.get()[::-1, ::2], a[::-2, ::3], np.broadcast_to(row, (k, n)))
    assert not out.get()[:, 1::2].any()


def test_torch_both_ways(torch, sizes):
    a, b = factors(*sizes)
    left, right = torch.from_numpy(a).cuda(), torch.from_numpy(b.T.copy()).cuda().T
    c = matmul(left, right)
    assert_ran("cuda", sizes)
    assert_product(torch.as_tensor(c, device="cuda").cpu().numpy(), a, b)

    out = torch.zeros(sizes[0] + 1, sizes[1] + 3, device="cuda")[1:, 3:]
    assert matmul(left, torch.from_numpy(b), out=out) is out
    assert_product(out.cpu().numpy(), a, b)
    with pytest.raises(TypeError, match="matmul: a "):
        matmul(left.to(torch.float8_e5m2), right)


def test_a_copy_by_dlpack_stays_on_the_gpu_for_those_that_work_there(cupy, torch):
    x = asarray([1.0, 2.0])
    tensor, array = torch.from_dlpack(x, copy=True), cupy.from_dlpack(x, copy=True)
    on_host = np.from_dlpack(x, copy=True)
    x[...] = 0
    assert tensor.is_cuda and tensor.tolist() == array.tolist() == on_host.tolist() == [1, 2]


SLOW_FILL = """
extern "C" __global__ void slow_fill(float *x, long long count) {
    for (long long start = clock64(); clock64() - start < 200000000;) {}
    for (long long i = threadIdx.x; i < count; i += blockDim.x) x[i] = 1;
}
"""


@pytest.mark.parametrize("n", [4, 1025])
def test_cupy_stream_is_honoured(cupy, n):
    slow_fill = cupy.RawKernel(SLOW_FILL, "slow_fill")
    x, out = cupy.zeros((n, n), cupy.float32), cupy.zeros((n, n), cupy.float32)
    matmul(x, x, out=out)  # allocating workspace later would hide a missing wait
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        slow_fill((1,), (256,), (x, np.int64(x.size)))
        matmul(x, x, out=out)
        assert (out.get() == n).all()
    assert_ran("cuda", (n,))


@pytest.mark.parametrize("n", [4, 1025])
def test_torch_stream_is_honoured(torch, n):
    x, out = torch.zeros(n, n, device="cuda"), torch.zeros(n, n, device="cuda")
    matmul(x, x, out=out)  # allocating workspace later would hide a missing wait
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(1)
        matmul(x, x, out=out)
        assert (out.cpu() == n).all()
    assert_ran("cuda", (n,))


@pytest.mark.parametrize("compute", NUMPY_TYPES)
def test_cupy_batches_of_every_type(cupy, compute):
    a, b = normal(30, 1, 5, 7, dtype=compute), normal(4, 7, 3, dtype=compute)
    c = matmul(cupy.asarray(a), cupy.asarray(b))
    assert_ran("cuda", compute=compute)
    for shared in (cupy.asarray(c), cupy.from_dlpack(c)):
        assert shared.dtype == compute and shared.data.ptr == c._address
        assert_product(shared.get(), a, b, compute=compute)


def test_cupy_parts_of_complex_arrays(cupy):
    a, b = factors(*SMALL, "D")
    out = cupy.zeros(SMALL[:2], "D")
    matmul(cupy.asarray(a).real, cupy.asarray(b).imag, out.imag)
    assert_product(out.get().imag, a.real, b.imag, compute="float64")
    assert not out.get().real.any()


@pytest.mark.parametrize("compute", NUMPY_TYPES)
def test_torch_batches_of_every_type(torch, compute):
    a, b = normal(30, 5, 7, dtype=compute), normal(30, 3, 7, dtype=compute)
    left, right = torch.from_numpy(a).cuda(), torch.from_numpy(b).cuda()
    c = matmul(left, right.mT)
    assert_ran("cuda", compute=compute)
    for shared in (torch.from_dlpack(c), torch.as_tensor(c, device="cuda")):
        assert shared.dtype == left.dtype and shared.data_ptr() == c._address
        assert_product(shared.cpu().numpy(), a, b.transpose(0, 2, 1), compute=compute)


def test_torch_bfloat16(torch, sizes):
    left, right = (torch.from_numpy(x).cuda().bfloat16() for x in factors(*sizes))
    a, b = left.float().cpu().numpy(), right.float().cpu().numpy()
    c = matmul(left, right)
    assert_ran("cuda", sizes, "bfloat16")
    shared = torch.from_dlpack(c)
    assert shared.dtype == torch.bfloat16 and shared.data_ptr() == c._address
    assert_product(c.get(), a, b, compute="bfloat16")
    np.testing.assert_array_equal(shared.float().cpu().numpy(), c.get().astype(np.float32))
    assert torch.equal(matmul(left, right, torch.empty_like(shared)), shared)
    assert_product(matmul(left, right, torch.empty(sizes[:2], device="cuda")).cpu().numpy(), a, b)
    assert torch.equal(torch.from_dlpack(asarray(factors(*sizes)[0], "bfloat16")), left)


@pytest.mark.parametrize("place", ["cuda", "cpu"])
def test_torch_lazy_conjugates(torch, place):
    a, b = normal(2, 4, 5, dtype="F"), normal(2, 4, 3, dtype="F")
    left, right = torch.from_numpy(a).to(place), torch.from_numpy(b).to(place)
    out, adjoint = torch.zeros(2, 5, 3, dtype=left.dtype, device=place), a.conj().transpose(0, 2, 1)
    matmul(left.mH, right.conj(), out)
    assert_product(out.cpu().numpy(), adjoint, b.conj(), compute="complex64")
    matmul(left.mH.imag, right, out)
    assert_product(out.cpu().numpy(), adjoint.imag, b, compute="complex64")
    np.testing.assert_array_equal(asarray(left.mH).get(), adjoint)
    with pytest.raises(ValueError, match="out is a conjugated"):
        matmul(left.mT, right, out.conj())


def test_torch_waits_for_a_result_on_its_own_stream(torch):
    x = asarray(np.ones((1025, 1025), np.float32))
    out = x @ asarray(np.zeros((1025, 1025), np.float32))  # also allocates the workspace
    torch.cuda._sleep(200_000_000)
    matmul(x, x, out)
    with torch.cuda.stream(torch.cuda.Stream()):
        assert (torch.from_dlpack(out).cpu() == 1025).all()


@pytest.mark.parametrize("dtype", ["f", "d", "F", "D"])
def test_cupy_dot_vdot_and_norm(cupy, dtype):
    a = normal(60, 90, dtype=dtype)
    x, wide = cupy.asarray(a), a.astype(np.clongdouble)
    tolerance = 32 * np.finfo(dtype).eps * np.sum(abs(wide) ** 2)
    for ours, theirs, method, operands in [
        (dot, np.dot, "dot", lambda v: (v[::-1, 3], v[7, :60])),
        (vdot, np.vdot, "dot", lambda v: (v.T, v.T)),
        (vdot, np.vdot, "reduce", lambda v: (v[::2, ::-3].T, v[:30, :30])),
    ]:
        result = ours(*operands(x))
        assert last_kernel().startswith("cuda ") and method in last_kernel()
        assert last_transfer() == (0, 0, 0)
        assert abs(cupy.asarray(result).get() - theirs(*operands(wide))) <= tolerance
    for method, view in [("nrm2", lambda v: v.T), ("reduce", lambda v: v[::-2, :70])]:
        result = norm(view(x))
        assert last_kernel().startswith("cuda ") and method in last_kernel()
        expected = np.linalg.norm(view(wide))
        assert abs(cupy.asarray(result).get() - expected) <= 32 * np.finfo(dtype).eps * expected


@pytest.mark.parametrize("place", ["cuda", "cpu"])
def test_torch_dot_vdot_and_norm_of_lazy_conjugates(torch, place):
    a, b = normal(2, 50, dtype="D")
    x, y = torch.from_numpy(a).to(place), torch.from_numpy(b).to(place)

    def value(result):
        assert last_kernel().startswith(("cuda z", "cuda dznrm2", "cuda reduce"))
        return torch.from_dlpack(result).cpu().numpy() if place == "cuda" else result

    for left, u in ((x, a), (x.conj(), a.conj())):
        for right, v in ((y, b), (y.conj(), b.conj())):
            np.testing.assert_allclose(value(dot(left, right)), u @ v, atol=1e-12)
            np.testing.assert_allclose(value(vdot(left, right)), np.vdot(u, v), atol=1e-12)
            np.testing.assert_allclose(value(dot(left[0], right)), u[0] * v, atol=1e-12)
        np.testing.assert_allclose(value(norm(left)), np.linalg.norm(a), rtol=1e-14)


REDUCTIONS = {
    "dot": lambda x: dot(x, x),
    "vdot": lambda x: vdot(x, x),
    "asum": lambda x: norm(x, 1),
}


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_cupy_stream_is_honoured_by_reductions(cupy, reduction):
    slow_fill, x = cupy.RawKernel(SLOW_FILL, "slow_fill"), cupy.zeros(4, cupy.float32)
    REDUCTIONS[reduction](x)  # allocating later would hide a missing wait
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        slow_fill((1,), (256,), (x, np.int64(x.size)))
        assert REDUCTIONS[reduction](x).get() == 4
    assert last_kernel().startswith("cuda s")


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_torch_stream_is_honoured_by_reductions(torch, reduction):
    x = torch.zeros(4, device="cuda")
    REDUCTIONS[reduction](x)  # allocating later would hide a missing wait
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(1)
        assert REDUCTIONS[reduction](x).get() == 4
    assert last_kernel().startswith("cuda s")
