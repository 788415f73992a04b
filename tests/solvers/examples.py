"""A well-conditioned call of each routine, and the check of its results."""

import numpy as np
import pytest
import scipy.linalg

from . import judge
from .call import BATCHED, SIGNATURES, Call
from .matrices import dominant, generator, normal, positive, reflectors

FORMS = [(family, None) for family in SIGNATURES] + [(family, 3) for family in BATCHED]
each_form = pytest.mark.parametrize(("family", "count"), FORMS)


class Example:
    """Every matrix is square, so that any size or flag can be replaced."""

    def __init__(self, family, letter, n, count=None, seed=0):
        self.family, self.count = family, count
        rng = generator("example", family, letter, n, seed)
        items = () if count is None else (count,)
        arguments = SIGNATURES[family].replace("*", "").split()
        flags = {"uplo": "L", "trans": "N", "diag": "N", "side": "L"}
        given = {name: value for name, value in flags.items() if name in arguments}
        given |= {name: normal(rng, letter, *items, n, 3) for name in "bc" if name in arguments}

        is_positive = "uplo" in arguments
        a = positive(rng, letter, *items, n) if is_positive else dominant(rng, letter, *items, n, n)
        given["a"] = self._matrix = np.tril(a) if family == "trtrs" else a
        if family in ("getrs", "getri"):
            factors, pivots = zip(*map(scipy.linalg.lu_factor, a.reshape(-1, n, n)), strict=True)
            given["a"] = np.reshape(factors, a.shape)
            given["ipiv"] = np.reshape(pivots, a.shape[:-1]).astype(np.int64) + 1
        elif family == "potrs":
            given["a"] = np.linalg.cholesky(a)
        elif family in ("orgqr", "ormqr"):
            given["a"], given["tau"] = reflectors(rng, letter, n, n)
        self.given = given

    def call(self, way):
        return Call(self.family, way, count=self.count, **self.given)

    def check(self, call, found):
        family, a, given = self.family, self._matrix, self.given
        call.require_equal("info", found.info, 0)
        if "b" in given:
            judge.check_solution(call, a, found.b, given["b"])
        elif family == "getrf":
            judge.check_lu(call, a, found.a, found.ipiv)
        elif family == "getri":
            judge.check_inverse(call, a, found.a)
        elif family == "potrf":
            judge.check_cholesky(call, a, found.a, "L")
        elif family == "geqrf":
            judge.check_qr(call, a, found.a, found.tau)
        elif family == "orgqr":
            judge.check_q(call, given["a"], given["tau"], found.a)
        else:
            factors = given["a"], given["tau"]
            judge.check_product_with_q(call, *factors, "L", "N", given["c"], found.c)
