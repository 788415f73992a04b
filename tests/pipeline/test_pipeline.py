"""Runs each case in cases/ on the simulated GPU of gpu/, under sanitizers.

Those in mock_cuda/ run the real CUDA back end, over a mock of CUDA.
"""

import os
import re

import pytest
from c.installation import NO_OPENCL, assert_passed, execute
from pipeline.build import CXX, HERE, MOCK_CUDA, Build, cuda_headers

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
@pytest.mark.parametrize(
    "case",
    [
        pytest.param(name, marks=[pytest.mark.second_tier] if is_slow else [])
        for is_slow, name in re.findall(r"(SLOW_)?CASE\((\w+)\)", SOURCE)
    ],
)
def test_case(program, case):
    assert_passed(execute(program, case, check=False, **VARIABLES))


@pytest.fixture(scope="session")
def program_on_mock_cuda(build, tmp_path_factory):
    if not cuda_headers():
        pytest.skip("needs CUDA's headers, which `make` installs")
    require_sanitizer("address,undefined", tmp_path_factory.mktemp("sanitizer"))
    return build.program_on_mock_cuda("address,undefined")


@pytest.mark.parametrize(
    "case", re.findall(r"CASE\((\w+)\)", (MOCK_CUDA / "cases.cpp").read_text())
)
def test_case_on_mock_cuda(program_on_mock_cuda, case):
    assert_passed(execute(program_on_mock_cuda, case, check=False, **VARIABLES))


@pytest.mark.second_tier  # test_case runs these too
@pytest.mark.parametrize("program", ["thread"], indirect=True)
@pytest.mark.parametrize("case", re.findall(r"THREADED_CASE\((\w+)\)", SOURCE))
def test_case_has_no_race(program, case):
    assert_passed(execute(program, case, check=False, **VARIABLES))
