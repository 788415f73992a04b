"""Programs in programs/ that link the drop-in library. Each says at its top what it checks."""

import re

import pytest
from c.installation import NO_GPU, assert_passed, execute, machine_for


def test_results_follow_each_convention(build, backend):
    result = execute(build("results"), BLASGPU_LOG=1, **machine_for(backend))
    assert "all checks passed" in result.stdout
    assert set(re.findall(r": (\w+) ", result.stderr)) == {backend}


def test_a_programs_own_handlers_take_the_place_of_ours(build, backend):
    assert_passed(execute(build("own_handlers"), check=False, **machine_for(backend)))


def test_the_default_handlers_explain_and_return(build, backend):
    result = execute(build("no_handlers"), "illegal", **machine_for(backend))
    assert result.stdout == "10 17 5\n"
    lda, letter, increment, lapack = result.stderr.splitlines()
    assert lda.startswith("blasgpu: argument 6 of DGEMV is illegal: lda is 1, but must be at least")
    assert (
        letter == "blasgpu: argument 1 of DGEMV is illegal: the routine takes no such letter there"
    )
    assert increment.startswith("blasgpu: argument 12 of cblas_dgemv is illegal: incy is 0")
    assert lapack == "blasgpu: argument 2 of DGETRF is illegal"


@pytest.mark.parametrize(("setting", "cause"), [("cuda", "GPU"), ("abacus", "BLASGPU_BACKEND")])
def test_a_call_that_cannot_run_says_so(build, setting, cause):
    result = execute(build("no_handlers"), BLASGPU_BACKEND=setting, **NO_GPU)
    assert result.stdout == "5 6 nan\n"
    for line, routine in zip(result.stderr.splitlines(), ["cblas_dgemv", "DDOT"], strict=True):
        assert line.startswith(f"blasgpu: {routine} failed, and gave NO RESULT: ")
        assert cause in line
