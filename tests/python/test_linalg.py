"""What all of pyblasgpu.linalg shares: operands, places, waiting, captures and progress."""

import contextlib
import gc
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from python import oddities
from python.helpers import ROOT, core_calls, normal, output_of, run_python, traced
from python.linalg_checks import (
    assert_close,
    assert_product_is,
    definite,
)
from python.producers import CudaInterface, DLPack

import pyblasgpu
from pyblasgpu import Array, asarray, linalg
from pyblasgpu._core import transfer
from pyblasgpu._core.memory import HOST
from pyblasgpu.linalg import _checks, _placing, _stacks, _workplace
from pyblasgpu.linalg._lapack import gpu_for

# Each takes a positive definite matrix, and gives an array.
CALLS = {
    "solve": lambda a: linalg.solve(a, a),
    "inv": linalg.inv,
    "cholesky": linalg.cholesky,
    "qr": lambda a: linalg.qr(a).Q,
    "lstsq": lambda a: linalg.lstsq(a, a)[0],
    "det": linalg.det,
    "slogdet": lambda a: linalg.slogdet(a).logabsdet,
    "lu": lambda a: linalg.lu_solve(linalg.lu_factor(a), a),
    "cho": lambda a: linalg.cho_solve(linalg.cho_factor(a), a),
    "solve_triangular": lambda a: linalg.solve_triangular(a, a),
}
STORAGE = [
    lambda x: np.flip(np.flip(x).copy()),
    lambda x: np.repeat(x[..., None], 2, -1)[..., 0],
    lambda x: np.pad(x, 1)[1:-1, 1:-1],
    oddities.unaligned,
    oddities.swapped,
    oddities.record_field,
    oddities.read_only,
    lambda x: x.tolist(),
]
DEVICE_STORAGE = [
    lambda x: asarray(x.conj().T).H,
    lambda x: asarray(np.flip(x).copy())[::-1, ::-1],
    lambda x: asarray(np.pad(x, 1))[1:-1, 1:-1],
    lambda x: asarray(np.pad(x, 1).T.copy()).T[1:-1, 1:-1],
]


@pytest.mark.parametrize("name", CALLS)
def test_any_storage_and_no_input_changes(where, name):
    a = definite(6, 6, dtype="D")
    wanted = CALLS[name](a.copy())
    for store in DEVICE_STORAGE if where.is_device else STORAGE:
        given = store(a.copy())
        assert_close(where.get(CALLS[name](given)), wanted)
        assert np.array_equal(given, a)


def test_uneven_and_repeated_stacks(where):
    whole, b = definite(4, 5, 3, 3), normal(3, 2, dtype="d")
    for key in [np.s_[:, :2], np.s_[::-1, 0], np.s_[::2, 1], np.s_[None, 1, :, None]]:
        a = where.put(whole)[key]
        assert_product_is(whole[key], where.get(linalg.solve(a, b)), b, "d")
        assert_product_is(np.triu(whole[key]), where.get(linalg.solve_triangular(a, b)), b, "d")
    repeated = np.broadcast_to(whole[0, 0], (4, 3, 3))
    x = linalg.solve_triangular(repeated, where.put(b))
    assert_product_is(np.triu(repeated), where.get(x), b, "d")


def test_any_device_operand_gives_an_array(backend):
    a, b = normal(5, 5, dtype="d"), normal(5, dtype="d")
    lu, piv = linalg.lu_factor(a)
    for x in [
        linalg.solve(asarray(a), b),
        linalg.solve(a, asarray(b)),
        linalg.lstsq(a, asarray(b))[0],
        linalg.lu_solve((lu, asarray(piv)), b, overwrite_b=True),
    ]:
        assert type(x) is Array and x.device.startswith(backend)
        assert_close(x.get(), np.linalg.solve(a, b))


@pytest.mark.parametrize("producer", [CudaInterface, DLPack])
def test_other_libraries_arrays(producer):
    a = definite(4, 4)
    with pyblasgpu.options(backend="cpu"):
        for call in CALLS.values():
            assert_close(call(producer(a)).get(), call(a))
        assert linalg.inv(producer(np.ones((0, 0)))).get().shape == (0, 0)


def test_tensors_on_another_stream(torch):
    a, b = normal(300, 300, dtype="D"), normal(300, 2, dtype="D")
    with torch.cuda.stream(torch.cuda.Stream()):
        left, right = torch.tensor(a, device="cuda"), torch.tensor(b, device="cuda")
        factors = linalg.lu_factor(left.mH)
        solutions = (
            linalg.lu_solve(factors, right, check_finite=False),
            linalg.solve(left.mH, right),
        )
        for x in solutions:
            assert_product_is(a.conj().T, torch.from_dlpack(x).cpu().numpy(), b, "D")


def test_subclasses():
    class WithUnits(np.ndarray):
        def __array_function__(self, function, *_):
            return function.__name__

    matrix = oddities.as_matrix(definite(3, 3))
    for name in ("solve", "inv", "cholesky", "qr", "lstsq"):
        assert type(CALLS[name](matrix)) is np.matrix
    assert type(linalg.solve(matrix, np.ones(3))) is np.ndarray
    assert linalg.inv(np.eye(2).view(WithUnits)) == "inv"


def test_it_is_imported_at_first_use_and_needs_no_scipy():
    program = """if True:
        import sys
        sys.modules["scipy"] = None
        import pyblasgpu
        assert not {"pyblasgpu.linalg", "pyblasgpu.blas", "cffi"} & set(sys.modules)
        assert "linalg" in dir(pyblasgpu)
        print(pyblasgpu.linalg.lu_solve(pyblasgpu.linalg.lu_factor([[2]]), [6]))
        from pyblasgpu.linalg import solve
        assert not hasattr(pyblasgpu, "linalgebra")
    """
    assert output_of(run_python("-c", program)) == "[3.]\n"


def test_a_stack_of_small_systems_takes_few_calls(backend, capfd):
    a, b = asarray(normal(2000, 4, 4)), asarray(normal(2000, 4, 1))
    for left in (a, a.mT):
        _, lines = core_calls(capfd, linalg.solve, left, b)
        names = ["map", "ssolve_strided_batched", "reduce"]
        assert all(name in line for name, line in zip(names, lines, strict=True)), lines


@pytest.mark.parametrize("count", [1, 5, 2000])
def test_a_repeated_solve_takes_the_new_operands(backend, count):
    a, b = definite(count, 4, 4), normal(count, 4, 2, dtype="d")
    operands = []
    for scale in 1, 2, 3:
        left, right = asarray(a * scale), asarray(b + scale)
        operands += weakref.ref(left), weakref.ref(right)
        assert_product_is(a * scale, linalg.solve(left, right).get(), b + scale, "d")
        assert np.array_equal(left.get(), a * scale) and np.array_equal(right.get(), b + scale)
    left[-1] = 0
    with pytest.raises(LinAlgError, match=rf"item \[{count - 1}\]"):
        linalg.solve(left, right)
    shares = []
    with pyblasgpu.progress(shares.append):
        linalg.solve(asarray(a), right)
    del left, right
    gc.collect()
    assert shares[-1] == 1 and all(x() is None for x in operands)


@pytest.fixture
def uploads(backend, monkeypatch):
    """Host operands become Arrays. Without a GPU, those are in host memory."""
    if backend == "cpu":
        monkeypatch.setattr(_placing, "gpu_for", lambda *_: HOST)


@pytest.mark.parametrize("order", "CF")
def test_a_host_matrix_crosses_once_each_way(uploads, monkeypatch, order):
    a, copy, moved = np.array(definite(200, 200), order=order), transfer._copy_span, []
    monkeypatch.setattr(transfer, "_copy_span", lambda *x: (moved.append(x[0].shape), copy(*x)))
    for call, results in [
        (lambda: linalg.solve(a, a[0]), 0),
        (lambda: linalg.slogdet(a), 0),
        (lambda: linalg.inv(a), 1),
        (lambda: linalg.cholesky(a), 1),
        (lambda: linalg.lu_factor(a), 1),
        (lambda: linalg.qr(a), 2),
    ]:
        moved.clear()
        assert traced(call)[1] < (results + 0.5) * a.nbytes
        assert moved.count(a.shape) == 1 + results


def test_host_arrays_that_do_not_fit_go_to_the_core_as_they_are(uploads, monkeypatch):
    def array_maker(*_):
        attempts.append(None)
        raise MemoryError

    a, b, attempts = normal(800, 800, dtype="d"), normal(800, 1, dtype="d"), []
    monkeypatch.setattr(_stacks, "array_maker", array_maker)
    with pyblasgpu.options(memory_limit="4M"):
        assert_product_is(a, linalg.solve(a, b), b, "d")
    assert not attempts
    assert_product_is(a, linalg.solve(a, b), b, "d")
    assert attempts


def with_failures(a, b):
    return (
        linalg.solve(a, b),
        linalg.inv(a),
        linalg.cholesky(a),
        linalg.cho_solve(linalg.cho_factor(a), b),
        linalg.solve_triangular(a, b),
    )


def test_what_raises_nothing_does_not_wait(backend, monkeypatch):
    a, b = asarray(definite(5, 5)), asarray(np.ones(5))
    factors = linalg.lu_factor(a)
    monkeypatch.setattr(Array, "get", None)
    monkeypatch.delattr(transfer, "copy")
    monkeypatch.delattr(_workplace, "download")
    linalg.det(a), linalg.slogdet(a), linalg.qr(a)
    linalg.cho_solve((a, True), b, check_finite=False)
    linalg.solve_triangular(a, b, unit_diagonal=True, check_finite=False)
    if backend == "cuda":
        linalg.lu_solve(factors, b, check_finite=False)
    with pytest.raises(NameError, match="download"):
        linalg.solve(a, b)


def assert_second_item_is_nan(results, a, b):
    wanted = with_failures(a[[0, 2]], b)
    for found, others in zip(results, wanted, strict=True):
        assert np.isnan(found.get()[1]).all()
        assert_close(found.get()[[0, 2]], others)


def test_a_failure_that_cannot_be_awaited_gives_nan(backend, monkeypatch):
    a, b = definite(3, 4, 4), np.ones(4)
    a[1] = np.diag([1, 1, 0, 1])
    monkeypatch.setattr(_checks, "is_capturing", lambda: True)
    assert_second_item_is_nan(with_failures(asarray(a), asarray(b)), a, b)
    assert all(np.isnan(x.get()).all() for x in with_failures(asarray(a[1]), asarray(b)))
    assert all(np.isnan(x.get()).all() for x in with_failures(asarray(a[1:2]), asarray(a)))


def test_a_capture(gpu):
    def others(a, b):
        return linalg.det(a), *linalg.qr(a), linalg.lu_solve(linalg.lu_factor(a), b)

    values, ones = definite(3, 40, 40), np.ones(40)
    a, b = pyblasgpu.zeros(values.shape), asarray(ones)
    step, other_step = pyblasgpu.capture(with_failures, a, b), pyblasgpu.capture(others, a, b)
    a[...] = values
    for found, wanted in zip(other_step(), others(values, ones), strict=True):
        assert_close(found.get(), wanted, 1e5)
    a[1] = 0
    assert_second_item_is_nan(step(), values, ones)
    with pytest.raises(ValueError, match="lstsq finds the rank on the host"):
        pyblasgpu.capture(linalg.lstsq, a[0], b)


@pytest.mark.parametrize("function", [linalg.inv, linalg.qr])
def test_progress_rises_over_all_the_steps(where, function):
    a, reports = where.put(normal(3, 20, 20)), []
    with pyblasgpu.progress(reports.append, interval=0):
        function(a)
    assert reports == sorted(set(reports)) and 0 < reports[-2] < reports[-1] == 1


def test_a_stopped_call_says_what_is_left(where):
    def stopped_at(share, note):
        def interrupt(done):
            if done >= share:
                raise KeyboardInterrupt

        stack = contextlib.ExitStack()
        stack.enter_context(pytest.raises(KeyboardInterrupt, match=note))
        stack.enter_context(pyblasgpu.progress(interrupt, interval=0))
        return stack

    values = normal(20, 20)
    a = where.put(values.copy())
    with stopped_at(0.4, "inv was stopped: no array has changed"):
        linalg.inv(a)
    assert np.array_equal(where.get(a), values)
    with stopped_at(1, "lu_factor was stopped: a holds the complete result"):
        linalg.lu_factor(a, overwrite_a=True)
    assert_close(where.get(a), linalg.lu_factor(values)[0])


def test_threads(where):
    def check(seed):
        a, b = normal(3, 30, 30, seed=seed), normal(30, 2, seed=seed)
        with pyblasgpu.options(backend=where.backend):
            assert_product_is(a, where.get(linalg.solve(where.put(a), b)), b, "f")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, range(40)))


def test_the_core_says_where_a_solver_would_run(backend):
    dtype = np.dtype("d")
    assert (gpu_for("gesv", dtype, (3, 3), (3, 1)) is None) == (backend == "cpu")
    for arguments, message in [
        (("getri", dtype, (3, 3)), "solver is getri"),
        (("getrf", np.dtype("e"), (3, 3)), "type is 3"),
        (("getrf", dtype, (3, -3)), "n is -3"),
    ]:
        with pytest.raises(ValueError, match=message):
            gpu_for(*arguments, None)


def test_auto_keeps_small_host_problems_on_the_cpu():
    with pyblasgpu.options(backend="auto"):
        linalg.solve(np.eye(8), np.ones(8))
    assert pyblasgpu.last_kernel().startswith("cpu dsolve")


def test_auto_uploads_a_large_host_problem_once(gpu):
    a, b = normal(4096, 4096), normal(4096, 1)
    with pyblasgpu.options(backend="auto"):
        x, peak = traced(linalg.solve, a, b)
    assert pyblasgpu.last_kernel().startswith("cuda sgesv") and peak < a.nbytes / 10
    assert_product_is(a[:50], x, b[:50], "f")


def test_device_arrays_are_refused_under_cpu(gpu):
    a = asarray(np.eye(3))
    with pyblasgpu.options(backend="cpu"), pytest.raises(ValueError, match=r"^inv: "):
        linalg.inv(a)


def test_documented_snippets(backend):
    page = (ROOT / "docs/python-linalg.md").read_text()
    (snippet,) = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    exec(snippet, {})
    assert pyblasgpu.last_kernel().startswith(backend)
