"""Programs in programs/ that link the drop-in library. Each says at its top what it checks."""

import re

from c.installation import assert_passed, execute, machine_for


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
