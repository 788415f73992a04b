"""rotg and rotmg through the C interface, on host values for cpu and device values for cuda."""

import ctypes
import itertools

import numpy as np
import pytest
from compat.calls import TYPES, address, c_argument, call_cblas, call_fortran

import pyblasgpu

UNWRITTEN = 99
WIDE = np.longdouble  # whose range holds the square of any double


@pytest.fixture
def run(core, backend):
    """Calls a routine on each row of a table, whose columns hold its arguments in order."""
    on_gpu = backend == "cuda"

    def run_rows(name, table):
        base, size = address(table), ctypes.c_size_t(table.nbytes)
        if on_gpu:
            assert core.blasgpu_malloc(None, ctypes.byref(base), size) == 0
            assert core.blasgpu_copy(None, base, address(table), size) == 0
        for i, row in enumerate(table):
            offsets = (i * row.nbytes + j * row.itemsize for j in range(min(row.size, 5)))
            arguments = [ctypes.c_void_p(base.value + offset) for offset in offsets]
            if name.endswith("rotmg"):
                arguments[3] = c_argument(np.asarray(row[3]))
            assert getattr(core, f"blasgpu_{name}")(None, *arguments) == 0
        assert pyblasgpu.last_kernel().startswith(f"{backend} {name} ")
        if on_gpu:
            assert core.blasgpu_copy(None, address(table), base, size) == 0
            assert core.blasgpu_free(None, base) == 0
        return table

    return run_rows


def table_of(letter, inputs):
    """Adds the outputs of rotg to pairs, or those of rotmg to fours."""
    inputs = np.array(inputs, TYPES[letter])
    outputs = 2 if inputs.shape[1] == 2 else 5
    return np.pad(inputs, [(0, 0), (0, outputs)], constant_values=UNWRITTEN)


def whole_range(letter):
    """Magnitudes at each end of the type, and either side of where squares leave it."""
    info = np.finfo(TYPES[letter])
    roots = np.outer(np.sqrt([info.tiny, info.max]), [0.7, 1.3]).ravel()
    return [0, info.smallest_subnormal, info.tiny / 3, info.tiny, *roots, 0.3, 1, info.max / 2]


def assert_close(computed, exact, roundings):
    info = np.finfo(computed.dtype)
    allowed = roundings * WIDE(info.eps) / 2 * abs(exact) + 2 * WIDE(info.smallest_subnormal)
    wrong = ~(abs(computed - exact) <= allowed)
    assert not wrong.any(), (np.flatnonzero(wrong), computed[wrong], exact[wrong])


@pytest.mark.parametrize("letter", "sd")
def test_real_rotg_over_the_whole_range(run, letter):
    sizes = whole_range(letter)[1:]
    table = table_of(letter, [(a, s * b) for a in [*sizes, -1] for b in sizes for s in (1, -1)])
    a, b = table[:, :2].T.astype(WIDE)
    r, z, c, s = run(f"{letter}rotg", table).T
    exact = np.copysign(np.sqrt(a * a + b * b), np.where(abs(a) > abs(b), a, b))
    assert_close(r, exact, 3)
    assert_close(c, a / exact, 4)
    assert_close(s, b / exact, 4)
    with np.errstate(divide="ignore", over="ignore"):
        np.testing.assert_array_equal(z, np.where(abs(a) > abs(b), s, np.where(c == 0, 1, 1 / c)))


@pytest.mark.parametrize("letter", "sd")
def test_real_rotg_of_zeros(run, letter):
    result = run(f"{letter}rotg", table_of(letter, [(0, 0), (-2, 0), (0, -3)]))
    assert result.tolist() == [[0, 0, 1, 0], [-2, 0, 1, 0], [-3, 1, 0, 1]]


@pytest.mark.parametrize("letter", "cz")
def test_complex_rotg_over_the_whole_range(run, letter):
    sizes, phases = whole_range(letter), [(0.6 - 0.8j, -0.28 + 0.96j), (-1, 1j)]
    table = table_of(letter, [(a * p, b * q) for a in sizes for b in sizes for p, q in phases])
    a, b = table[:, :2].T.astype(np.clongdouble)
    r, same_b, c, s = run(f"{letter}rotg", table).T
    length = np.sqrt(abs(a) ** 2 + abs(b) ** 2)
    with np.errstate(invalid="ignore"):
        phase = np.where(a == 0, 1, a / abs(a))
        assert_close(r, phase * length, 8)
        assert_close(c.real, np.where(b == 0, 1, abs(a) / length), 6)
        assert_close(s, np.where(b == 0, 0, phase * b.conj() / length), 10)
    np.testing.assert_array_equal(same_b, b)


@pytest.mark.parametrize("letter", TYPES)
def test_rotg_passes_nan_on(run, letter):
    r, _, c, s = run(f"{letter}rotg", table_of(letter, [(np.nan, 1), (1, np.nan)])).T
    assert np.isnan([r, c, s]).all()


def matrix_of(param):
    flag, h11, h21, h12, h22 = param.astype(WIDE)
    implied = {-2: [0, 1, 2, 3], -1: [], 0: [0, 3], 1: [1, 2]}[flag]
    assert np.flatnonzero(param[1:] == UNWRITTEN).tolist() == implied
    forms = {-2: [1, 0, 0, 1], -1: [h11, h12, h21, h22], 0: [1, h12, h21, 1], 1: [h11, 1, -1, h22]}
    return np.array(forms[flag], WIDE).reshape(2, 2)


@pytest.mark.parametrize("letter", "sd")
def test_rotmg_rotates_however_often_it_rescales(run, letter):
    weights = [1e-18, 3e-9, 0.7, 2e8, 5e17] + ([1e-140, 1e140] if letter == "d" else [])
    pairs = [(8, 7), (-0.001, 3), (0, 2)]
    cases = [(d1, d2, *pair) for d1 in weights for d2 in weights for pair in pairs]
    given = table_of(letter, [(1.6e9, 8e8, 8, 7), *cases])
    tolerance = 8 * np.finfo(given.dtype).eps
    for old, new in zip(given, run(f"{letter}rotmg", given.copy()), strict=True):
        h, vector = matrix_of(new[4:]), old[2:4]
        assert np.all(abs(h @ vector - [new[2], 0]) <= tolerance * abs(h) @ abs(vector)), old
        rotation = np.sqrt(new[:2, None].astype(WIDE)) * h / np.sqrt(old[:2].astype(WIDE))
        assert abs(rotation.T @ rotation - np.eye(2)).max() <= tolerance, old
        assert np.all((new[:2] > 2**-24) & (new[:2] < 2**24)), old


@pytest.mark.parametrize("letter", "sd")
def test_rotmg_with_nothing_to_do_or_no_solution(run, letter):
    done, impossible = [(2, 3, 4, 0), (2, 0, 4, 5)], [(-1, 2, 3, 4), (-1, 2, 3, 0), (1, -2, 3, 4)]
    assert run(f"{letter}rotmg", table_of(letter, done + impossible)).tolist() == [
        *([*case, -2, *[UNWRITTEN] * 4] for case in done),
        *([0, 0, 0, case[3], -1, 0, 0, 0, 0] for case in impossible),
    ]


@pytest.mark.parametrize("letter", "sd")
def test_rotmg_returns_on_inf_and_nan(run, letter):
    table = table_of(letter, list(itertools.product([1, np.inf, np.nan], repeat=4)))
    result = run(f"{letter}rotmg", table)
    assert set(result[:, 4]) <= {-1, 0, 1}


@pytest.mark.parametrize("call", [call_fortran, call_cblas])
@pytest.mark.parametrize("name", ["srotg", "drotg", "crotg", "zrotg", "srotmg", "drotmg"])
def test_ordinary_values_give_the_references_results(compat, reference, backend, name, call):
    """The weights are such that it rescales at most once, for the reference is wrong after that."""
    letter, is_scaled = name[0], name.endswith("rotmg")
    if is_scaled:
        weights = [(1, 2), (3, -0.01), (0, 2), (1e8, 3), (2e-8, 3), (5, 1e-9), (5, 1e9)]
        inputs = [(*d, *x) for d in weights for x in [(8, 7), (-2, 0.5), (0, 1), (1, 0)]]
    else:
        values = [0, 3, -4, 0.1] + ([2j, 1 - 5j] if letter in "cz" else [])
        inputs = list(itertools.product(values, repeat=2))

    def results(library):
        table = table_of(letter, inputs)
        for row in table:
            arguments = [row[i:] for i in range(min(row.size, 5))]
            if is_scaled:
                arguments[3] = row[3]
            call(library, name, *arguments)
        return table

    expected = results(ctypes.CDLL(str(reference)))
    np.testing.assert_allclose(results(compat), expected, rtol=8 * np.finfo(expected.dtype).eps)
    assert pyblasgpu.last_kernel() == f"cpu {name} scalar"
