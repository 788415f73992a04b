"""Fixtures that choose the back end.

With BLASGPU_BACKEND unset, tests run on every back end, and those that need a GPU are skipped
where there is none. With BLASGPU_BACKEND=cuda or cpu, only that back end runs, and under cuda a
missing GPU is a failure, so that a run on a GPU machine cannot pass by skipping.

The opencl back end serves only level 3. It gets the tests that are marked `opencl`, and of those
with a `routine`, the ones that it has. Tests that use the `opencl` fixture get the mark too.
"""

import gc
import importlib.util
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from c.installation import CC, HERE, NO_OPENCL, execute

import pyblasgpu

pytest_plugins = ["tiers"]

BACKENDS = ("cpu", "cuda", "opencl")
OPTIONAL_BACKENDS = {"cuda": ("a GPU", "gpu_problem"), "opencl": ("OpenCL", "opencl_problem")}
MEMORY_FILLERS = ("test_huge", "test_size", "test_sizes")
WITHOUT_BUILDS = ("routines", "solvers")  # which come last, and so even out the workers' loads
OPENCL_ROUTINE = re.compile(r"[sdcz](gemm|gemmtr|symm|hemm|(sy|he)r2?k|trmm|trsm)")
REQUESTED = os.environ.get("BLASGPU_BACKEND", "").strip().lower()

# The tests expect the default kernels, so a tuning file of this user's is kept out of sight.
if Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "blasgpu").exists():
    os.environ["XDG_CONFIG_HOME"] = str(HERE)

pytest.register_assert_rewrite("python.helpers", "python.routine_calls")

if importlib.util.find_spec("hypothesis"):
    from hypothesis import HealthCheck, settings

    # The fixtures here hold no state that one example could leave for the next.
    settings.register_profile(
        "quick",
        max_examples=60,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    )
    settings.load_profile("quick")


def worker_group(path):
    """A folder's tests share its builds, and no two tests take half of the memory at once."""
    if path.stem in MEMORY_FILLERS:
        return "memory"
    return path.stem if path.parent.name in WITHOUT_BUILDS else path.parent.name


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks, and xdist the groups
def pytest_collection_modifyitems(items):
    def is_served(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        if params.get("backend") != "opencl":
            return True
        routine = str(params.get("routine", "sgemm"))
        return item.get_closest_marker("opencl") and OPENCL_ROUTINE.fullmatch(routine)

    items[:] = filter(is_served, items)
    for item in items:
        if "opencl" in item.fixturenames:
            item.add_marker(pytest.mark.opencl)
        if "PYTEST_XDIST_WORKER" in os.environ:
            item.add_marker(pytest.mark.xdist_group(worker_group(item.path)))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would take a second to walk the tests


def pytest_terminal_summary(terminalreporter):
    """Says why tests were skipped, in one line for each reason."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason}", yellow=True)


def require(name):
    """Skips the test if that back end cannot run, or fails it if that one was asked for."""
    need, key = OPTIONAL_BACKENDS[name]
    if REQUESTED in BACKENDS and name != REQUESTED:
        pytest.skip(f"needs {need}, but BLASGPU_BACKEND={REQUESTED}")
    problem = pyblasgpu.info()[key]
    if problem and name == REQUESTED:
        pytest.fail(f"BLASGPU_BACKEND={name}, but that needs {need}: {problem}")
    if problem:
        pytest.skip(f"needs {need}: {problem}")


@pytest.fixture(params=[REQUESTED] if REQUESTED in BACKENDS else BACKENDS)
def backend(request):
    """Runs the test once on each back end, and yields its name."""
    if request.param in OPTIONAL_BACKENDS:
        require(request.param)
    with pyblasgpu.options(backend=request.param):
        yield request.param


@pytest.fixture
def gpu():
    """Runs the test on the cuda back end, and yields its name."""
    require("cuda")
    with pyblasgpu.options(backend="cuda"):
        yield "cuda"


@pytest.fixture
def opencl():
    """Runs the test on the opencl back end, and yields its name."""
    require("opencl")
    with pyblasgpu.options(backend="opencl"):
        yield "opencl"


@pytest.fixture(scope="session")
def old_driver(tmp_path_factory):
    """The variables under which a new process finds a GPU driver for CUDA 11.4, and no OpenCL."""
    folder = tmp_path_factory.mktemp("old_driver")
    source = HERE / "tools" / "old_driver.c"
    execute(*CC, "-shared", "-fPIC", source, "-o", folder / "libcuda.so.1")
    search_path = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
    return {"LD_LIBRARY_PATH": os.pathsep.join(search_path), **NO_OPENCL}


@pytest.fixture
def whole_gpu(gpu):
    """For a test that fills the GPU, or watches its free memory."""
    if "PYTEST_XDIST_WORKER" in os.environ:
        pytest.skip("needs the GPU to itself: run it without -n")
    yield gpu
    pyblasgpu.release_workspace()  # or the pool would keep the GPU full for later processes
