"""Runs each case in cases/ on the simulated GPU of gpu/, under sanitizers."""

import os
import re

import pytest
from c.installation import NO_OPENCL, assert_passed, execute
from pipeline.build import CXX, HERE, Build

SOURCE = "".join(path.read_text() for path in sorted((HERE / "cases").glob("*.cpp")))
VARIABLES = {
    # The cost model counts OpenBLAS's threads, and the sanitizer cannot follow them.
    "OPENBLAS_NUM_THREADS": "1",
    # The cases count allocations themselves: the leak check needs ptrace, which may be forbidden.
    "ASAN_OPTIONS": "detect_leaks=0",
    **NO_OPENCL,  # since the sanitizers cannot follow a driver
    "TSAN_OPTIONS": "halt_on_error=1 atexit_sleep_ms=0",
    **{name: value for name, value in os.environ.items() if name.startswith("BLASGPU_TEST_")},
}


def require_sanitizer(sanitizer, folder):
    source, empty = folder / "empty.cpp", folder / "empty"
    source.write_text("int main() {}\n")
    result = execute(*CXX, f"-fsanitize={sanitizer}", "-no-pie", source, "-o", empty, check=False)
    if result.returncode == 0:
        result = execute(empty, check=False, **VARIABLES)
    if result.returncode != 0:
        pytest.skip(f"-fsanitize={sanitizer} does not work here: {result.stderr.strip()[:100]}")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Build(tmp_path_factory.mktemp("pipeline"))


@pytest.fixture(scope="session")
def program(request, build, tmp_path_factory):
    require_sanitizer(request.param, tmp_path_factory.mktemp("sanitizer"))
    return build.program(request.param)


@pytest.mark.parametrize("program", ["address,undefined"], indirect=True)
@pytest.mark.parametrize("case", re.findall(r"CASE\((\w+)\)", SOURCE))
def test_case(program, case):
    assert_passed(execute(program, case, check=False, **VARIABLES))


@pytest.mark.parametrize("program", ["thread"], indirect=True)
@pytest.mark.parametrize("case", re.findall(r"THREADED_CASE\((\w+)\)", SOURCE))
def test_case_has_no_race(program, case):
    assert_passed(execute(program, case, check=False, **VARIABLES))
