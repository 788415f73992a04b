"""Code that was written for NumPy, or for any array namespace, gives NumPy's answer on Arrays."""

import importlib.util
import runpy

import numpy as np
import pytest
from python.helpers import ROOT, output_of, run_python
from python.ordinary_programs import PROGRAMS

import pyblasgpu
from pyblasgpu import Array, asarray

pytestmark = pytest.mark.filterwarnings("ignore::pyblasgpu.RoundTripWarning")

EXAMPLES = pytest.mark.parametrize(
    "path", sorted((ROOT / "examples/programs").glob("*.py")), ids=lambda path: path.stem
)
TOLERANCES = {"float32": 1e-3, "float64": 1e-11}


def assert_agrees(found, wanted, dtype, backend):
    assert type(found) is Array and found.device.startswith(backend)
    assert found.dtype == (dtype if wanted.dtype.kind == "f" else wanted.dtype)
    np.testing.assert_allclose(found.get(), wanted, 0, TOLERANCES[dtype] * np.abs(wanted).max())


@EXAMPLES
@pytest.mark.parametrize("dtype", TOLERANCES)
def test_an_example_against_numpy_in_double(backend, path, dtype):
    pytest.importorskip("scipy")
    program = runpy.run_path(str(path))
    data = program["make_data"](np, 150, dtype)
    wanted = program["run"](np, *(x.astype(float) for x in data))
    assert_agrees(program["run"](pyblasgpu, *map(asarray, data)), wanted, dtype, backend)


@EXAMPLES
def test_an_example_runs_alone(backend, path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    assert "nan" not in (line := capsys.readouterr().out) and line.startswith("The ")


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("dtype", TOLERANCES)
def test_an_ordinary_program(backend, program, dtype):
    def run(xp):
        random = np.random.default_rng(0)
        return program(xp, lambda *shape: xp.asarray(random.normal(size=shape), dtype))

    for found, wanted in zip(run(pyblasgpu), run(np), strict=True):
        assert_agrees(found, wanted, dtype, backend)


@pytest.mark.skipif(not importlib.util.find_spec("sklearn"), reason="needs scikit-learn")
def test_scikit_learn(backend):
    script = ROOT / "tests/python/sklearn_checks.py"
    lines = output_of(run_python(script, SCIPY_ARRAY_API="1", BLASGPU_BACKEND=backend))
    names = "PCA", "Ridge", "LinearDiscriminantAnalysis", "Pipeline"
    assert set(lines.splitlines()) == {f"{backend} {x} {y}" for x in TOLERANCES for y in names}
