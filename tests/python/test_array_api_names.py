"""Every name of the array API standard of 2024.12, but for fft, takes the standard's calls."""

import inspect

import pytest

import pyblasgpu
from pyblasgpu import linalg

# A key lists the parameters. A number stands for so many that go only by position, and a default
# that is left out is None, or a matter for the function's own tests.
CREATED = "dtype= device="
FUNCTIONS = {
    "1": """abs acos acosh asin asinh atan atanh bitwise_invert ceil conj cos cosh exp expm1 finfo
        floor iinfo imag isfinite isinf isnan log log10 log1p log2 logical_not matrix_transpose
        negative nonzero positive real reciprocal round sign signbit sin sinh sqrt square tan tanh
        trunc unique_all unique_counts unique_inverse unique_values""",
    "2": """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor
        can_cast copysign divide equal floor_divide greater greater_equal hypot less less_equal
        logaddexp logical_and logical_or logical_xor matmul maximum minimum multiply nextafter
        not_equal pow remainder subtract tile""",
    "3": "broadcast_arrays moveaxis result_type where",
    f"0 shape * {CREATED}": "empty ones zeros",
    f"0 shape fill_value * {CREATED}": "full",
    f"1 * {CREATED}": "empty_like ones_like zeros_like",
    f"1 fill_value * {CREATED}": "full_like",
    f"1 stop= step=1 * {CREATED}": "arange",
    f"1 * {CREATED} copy=": "asarray",
    f"2 * k=0 {CREATED}": "eye",
    f"2 num * {CREATED} endpoint=True": "linspace",
    "1 * device= copy=": "from_dlpack",
    "3 * indexing='xy'": "meshgrid",
    "1 * k=0": "tril triu",
    "2 * copy=True device=": "astype",
    "0 dtype kind": "isdtype",
    "1 min= max=": "clip",
    "1 shape": "broadcast_to",
    "1 shape * copy=": "reshape",
    "1 axes": "permute_dims",
    "1 axis": "squeeze",
    "1 shift * axis=None": "roll",
    "1 * axis=0": "concat expand_dims stack unstack",
    "1 * axis=None": "flip",
    "2 * axis=None": "repeat take",
    "2 * axis=-1": "take_along_axis vecdot",
    "2 * axes=2": "tensordot",
    "1 * axis=None keepdims=False": "all any argmax argmin count_nonzero max mean min",
    "1 * axis=None dtype= keepdims=False": "prod sum",
    "1 * axis=None correction=0 keepdims=False": "std var",
    "1 * axis=None dtype= include_initial=False": "cumulative_prod cumulative_sum",
    "1 * axis=-1 descending=False stable=True": "argsort sort",
    "1 * axis=-1 n=1 prepend= append=": "diff",
    "2 * side='left' sorter=": "searchsorted",
    "0": "__array_namespace_info__",
}
LINALG = {
    "1": "det eigh eigvalsh inv matrix_transpose slogdet svdvals",
    "2": "matmul matrix_power outer solve",
    "1 * upper=False": "cholesky",
    "2 * axis=-1": "cross vecdot",
    "1 * offset=0": "diagonal",
    "1 * offset=0 dtype=": "trace",
    "1 * keepdims=False ord='fro'": "matrix_norm",
    "1 * axis=None keepdims=False ord=2": "vector_norm",
    "1 * rtol=None": "matrix_rank pinv",
    "1 * mode='reduced'": "qr",
    "1 * full_matrices=True": "svd",
    "2 * axes=2": "tensordot",
}
METHODS = {
    "0 * api_version=": "__array_namespace__",
    "0 * stream= max_version= dl_device= copy=": "__dlpack__",
    "1 * stream=": "to_device",
}
OPERATORS = "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor"
SPECIAL = """abs bool complex dlpack_device eq float ge getitem gt index int invert le lt ne neg pos
    setitem"""


def check(function, parameters):
    (count, *either), keywords = (part.split() for part in parameters.partition("*")[::2])
    signature, unnamed = inspect.signature(function), [None] * int(count)
    defaults = {name: text for name, _, text in (x.partition("=") for x in either + keywords)}
    signature.bind(*unnamed, **defaults)
    signature.bind(*unnamed, *(x for x in either if "=" not in x))
    in_order = signature.bind(*unnamed, *list(defaults)[: len(either)]).arguments
    assert all(in_order[name] == name for name in list(defaults)[: len(either)])
    for name, text in defaults.items():
        assert not text or repr(signature.parameters[name].default) == text, (function, name)


@pytest.mark.parametrize("table", [FUNCTIONS, LINALG, METHODS], ids=["top", "linalg", "methods"])
def test_signatures(table):
    owner = pyblasgpu if table is FUNCTIONS else linalg if table is LINALG else pyblasgpu.zeros(1)
    for parameters, names in table.items():
        for name in names.split():
            check(getattr(owner, name), parameters)


@pytest.mark.parametrize("wrong", [lambda x, k=0: 0, lambda x, axis=1: 0, lambda x, y, axis=0: 0])
def test_a_wrong_signature_is_found(wrong):
    with pytest.raises((AssertionError, TypeError)):
        check(wrong, "1 * axis=0")


def test_the_lists_are_whole():
    counts = [len(set(" ".join(table.values()).split())) for table in (FUNCTIONS, LINALG)]
    assert counts == [134, 23]


def test_types_constants_and_attributes():
    x = pyblasgpu.zeros((1, 1))
    assert x.__array_namespace__(api_version="2024.12") is pyblasgpu
    assert pyblasgpu.__array_api_version__ >= "2024.12" and not hasattr(pyblasgpu, "fft")
    types = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
    for name in ("bool", "float32", "float64", "complex64", "complex128", *types):
        assert pyblasgpu.zeros(1, dtype=getattr(pyblasgpu, name)).dtype.name == name
    assert {"e", "inf", "nan", "newaxis", "pi"} <= set(dir(pyblasgpu))
    special = [form + name for name in OPERATORS.split() for form in ("", "r", "i")]
    wanted = {f"__{name}__" for name in special + SPECIAL.split()}
    assert wanted | {"dtype", "device", "mT", "ndim", "shape", "size", "T"} <= set(dir(x))
    inspection = {"capabilities", "default_device", "default_dtypes", "devices", "dtypes"}
    assert inspection <= set(dir(pyblasgpu.__array_namespace_info__()))
