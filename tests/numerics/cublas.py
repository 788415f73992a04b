"""cuBLAS, reached through CuPy, as the peer of the kernels that emulate a type."""

import numpy as np
import pytest


def load_cupy(monkeypatch):
    monkeypatch.setenv("CUPY_TF32", "0")  # read on import
    module = pytest.importorskip("cupy", reason="needs CuPy, to reach cuBLAS")
    just_above_one = np.eye(1024, dtype=np.float32) * np.float32(1 + 2.0**-20)
    product = cublas_product(module, just_above_one, np.ones_like(just_above_one))
    assert product.min() > 1, "cuBLAS is using TF32, which would be no test"
    return module


def cublas_product(cupy, a, b):
    # Only copies and cuBLAS touch the data: CuPy's own kernels flush subnormals to zero.
    left, right = (cupy.asarray(np.ascontiguousarray(x)) for x in (a, b))
    return (left @ right).get()


def figures(ours, theirs):
    return f"our scaled error is {ours:.2f}u, and cuBLAS's is {theirs:.2f}u"
