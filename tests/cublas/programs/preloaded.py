"""Runs under `pyblasgpu run`, with a job and the path of the program's own cuBLAS.

It finds functions as a program that is linked to release 13 does. It prints the name of each step
on stderr, between the lines of the log.
"""

import ctypes
import itertools
import os
import sys

import numpy as np
from cublas.calls import DEVICE, HOST, SUCCESS, C, DeviceArray, Handle, Library, N, T, c_value
from cublas.cases import SERVED, check_legacy_form, check_legacy_stream, check_with_handle
from routines.drawing import numbers

job, path = sys.argv[1:]
backend = os.environ["BLASGPU_BACKEND"]
PASSED_ON = 99 if backend == "cpu" else SUCCESS
DATA_TYPES = {"f4": 0, "f8": 1, "c8": 4, "c16": 5}
COMPUTE_32F, PEDANTIC, COMPUTE_64F, FAST_TF32 = 68, 69, 70, 77
rng = np.random.default_rng(3)


class Preloaded(Library):
    def __init__(self, path):
        super().__init__(path)
        self.is_ours, self._dlvsym = False, ctypes.CDLL(None).dlvsym
        self._dlvsym.restype = ctypes.c_void_p

    def find(self, symbol):
        version = b"libcublasLt.so.13" if "cublasLt" in symbol else b"libcublas.so.13"
        found = self._dlvsym(None, symbol.encode(), version)
        return ctypes.CFUNCTYPE(ctypes.c_int)(found) if found else super().find(symbol)


library = Preloaded(path)


def step(name):
    print(f"step {name}", file=sys.stderr, flush=True)


def level_3():
    with Handle(backend, library) as handle:
        for routine in (x for x in SERVED if x.level == 3):
            step(routine.name)
            check_with_handle(handle, routine)
            check_legacy_form(library, backend, routine)


def legacy_stream():
    step("legacy")
    check_legacy_stream(library)


def batches():
    a, b, c = (numbers(rng, np.dtype("f4"), [4, 4, 3], integers=True) for _ in range(3))
    expected = 2 * np.einsum("kib,kjb->ijb", a.astype(float), b) + 3 * c
    alpha, beta = np.float32([2]), np.float32([3])
    with Handle(backend, library) as handle:
        for name in "SgemmStridedBatched", "SgemmBatched", "GemmStridedBatchedEx", "GemmBatchedEx":
            step(name)
            arrays, given = [DeviceArray(x) for x in (a, b, c)], []
            for x in arrays:
                listed = DeviceArray(np.uint64(x.address + 64 * np.arange(3)))
                data = x if "Strided" in name else listed
                given.append([data, *[0] * ("Ex" in name), 4, *[16] * ("Strided" in name)])
            last = [3, *[COMPUTE_32F, -1] * ("Ex" in name)]
            handle.run(name, T, N, 4, 4, 4, alpha, *given[0], *given[1], beta, *given[2], *last)
            assert np.array_equal(arrays[2].get(), expected)


def choices():
    one, a, c = np.float32([1]), *(DeviceArray(np.ones((8, 8), "f4")) for _ in range(2))

    def gemm_ex(name, compute_type=COMPUTE_32F, algorithm=-1, lda=8, expected=PASSED_ON):
        step(name)
        operands = a, 0, lda, a, 0, 8, one, c, 0, 8
        status = handle.status("GemmEx", N, N, 8, 8, 8, one, *operands, compute_type, algorithm)
        assert status == expected, f"{name} gave {status}"

    with Handle(backend, library) as handle:
        gemm_ex("served", expected=SUCCESS)
        gemm_ex("served with tensor operations", algorithm=99, expected=SUCCESS)
        gemm_ex("served with a data type for its sums", DATA_TYPES["f4"], expected=SUCCESS)
        gemm_ex("pedantic type", PEDANTIC)
        gemm_ex("TF32 type", FAST_TF32)
        gemm_ex("one algorithm", algorithm=2)
        for lda in 0, 7:
            gemm_ex(f"lda {lda}", lda=lda, expected=PASSED_ON or 7)
        for mode in 1, 2, 3:
            handle.run("SetMathMode", mode)
            gemm_ex(f"math mode {mode}")
        handle.run("SetMathMode", 16)
        gemm_ex("served with whole sums", expected=SUCCESS)
        step("trmm to a third matrix")
        assert handle.status("Strmm_v2", 0, 0, N, 0, 8, 8, one, a, 8, a, 8, c, 8) == PASSED_ON


def made(name, *arguments, **attributes):
    """Attributes are named by their numbers, as in _3."""
    result = ctypes.c_void_p()
    assert library.call(f"Lt{name}Create", ctypes.byref(result), *arguments) == SUCCESS
    for number, value in attributes.items():
        given = result, int(number[1:]), np.array([value]), value.nbytes
        assert library.call(f"Lt{name}SetAttribute", *given) == SUCCESS
    return result


def lt_product(handle, dtype, transa, order, epilogue, mode, count=1, sums=None, **more):
    """Returns the status, and whether D is right."""
    m, n, k, data_type = 12, 8, 20, DATA_TYPES[dtype]
    shapes = (m, k) if transa == N else (k, m), (k, n), (m, n), (m, n)
    a, b, c, d = values = [numbers(rng, np.dtype(dtype), [count, *x], True) for x in shapes]
    bias = numbers(rng, np.dtype(dtype), [m], integers=True)
    arrays = [DeviceArray(x.T if order else x.transpose(1, 2, 0)) for x in values]
    layouts = [
        made(
            "MatrixLayout",
            *(data_type, *shape, shape[order]),
            _1=np.int32(order),
            _5=np.int32(count),
            _6=np.int64(shape[0] * shape[1]),
        )
        for shape in shapes
    ]
    on_bias = DeviceArray(bias)
    operation = made(
        "MatmulDesc",
        sums or (COMPUTE_64F if dtype in ("f8", "c16") else COMPUTE_32F),
        data_type,
        _2=np.int32(mode),
        _3=np.int32(transa),
        _7=np.int32(epilogue),
        _8=np.int64(on_bias.address),
        **more,
    )
    alpha, beta = (np.array([x], dtype) for x in (2, -1))
    at_alpha, at_beta = (DeviceArray(x) if mode == DEVICE else x for x in (alpha, beta))
    a_, b_, c_, d_ = zip(arrays, layouts, strict=True)
    arguments = handle, operation, at_alpha, *a_, *b_, at_beta, *c_, *d_, 0, 0, 0, 0
    status = library.find("cublasLtMatmul")(*map(c_value, arguments))

    left = {N: a, T: a.transpose(0, 2, 1), C: a.conj().transpose(0, 2, 1)}[transa]
    expected = 2 * left.astype(np.clongdouble) @ b - c + bias[:, None] * bool(epilogue & 4)
    expected = np.maximum(expected.real, 0) if epilogue & 2 else expected
    d = arrays[3].get().T if order else arrays[3].get().transpose(2, 0, 1)
    return status, np.array_equal(d, expected)


def lt():
    handle = made("")
    for dtype, transa, mode in itertools.product(DATA_TYPES, [N, T, C], [HOST, DEVICE]):
        epilogues = [(0, 1), (1, 1)] + [(0, 2), (0, 4), (0, 6)] * (dtype[0] == "f")
        for (order, epilogue), count in itertools.product(epilogues, [1, 3]):
            step(f"served {dtype} {transa} {mode} {order} {epilogue} {count}")
            assert lt_product(handle, dtype, transa, order, epilogue, mode, count) == (
                SUCCESS,
                True,
            )
    # What cuBLASLt makes of these is its own affair.
    for name, epilogue, more in (
        ("pedantic", 1, {"sums": PEDANTIC}),
        ("TF32", 1, {"sums": FAST_TF32}),
        ("GELU", 32, {}),
        ("a bias of halves", 4, {"_26": np.int32(2)}),
        ("a bias for each item", 4, {"_10": np.int64(12)}),
        ("one triangle", 1, {"_6": np.int32(0)}),
    ):
        step(name)
        status, _ = lt_product(handle, "f4", N, 0, epilogue, HOST, **more)
        assert status == PASSED_ON or backend == "cuda"


globals()[job]()
