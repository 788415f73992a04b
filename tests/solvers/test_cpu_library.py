"""The CPU back end keeps clear of the limits of OpenBLAS's LAPACK, and of other libraries."""

import os
import sys

import pytest
from c.installation import CC, ROOT, compiler_finds, execute

ON_A_SMALL_STACK = """
import threading
from concurrent.futures import ThreadPoolExecutor
from solvers.call import SIGNATURES, Way
from solvers.examples import Example

threading.stack_size(256 << 10)
with ThreadPoolExecutor(1) as thread:
    for family in SIGNATURES:
        example = Example(family, "d", 300)
        call = example.call(Way())
        example.check(call, thread.submit(call.run, "cpu").result())
"""

# Without NumPy, whose OpenBLAS would be the one to be shared.
WITH_THE_SYSTEMS_OPENBLAS = """
#include <blasgpu.h>
#include <stdio.h>
#include <stdlib.h>

void dgemv_(void) { abort(); }
void dgemm_(void) { abort(); }
void dgeqrf_(void) { abort(); }

int main(void) {
    double a[] = {3, 4, 0, 0, 0, 2}, b[] = {3, 4, 6};
    int64_t info = -1;
    if (blasgpu_dgels(NULL, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, 3, 2, 1, a, 3, b, 3, &info))
        return 1;
    printf("%.6f %.6f %d", b[0], b[1], (int)info);
}
"""


def test_a_small_stack_is_enough():
    """OpenBLAS's getrf takes megabytes if it has threads."""
    search_path = filter(None, [ROOT, ROOT / "tests", os.environ.get("PYTHONPATH")])
    variables = {"PYTHONPATH": os.pathsep.join(map(str, search_path)), "OPENBLAS_NUM_THREADS": 2}
    execute(sys.executable, "-c", ON_A_SMALL_STACK, BLASGPU_BACKEND="cpu", **variables)


def test_a_programs_own_lapack_is_never_called(tmp_path):
    """It comes ahead of the OpenBLAS that the program has loaded, as MATLAB's would."""
    if not compiler_finds("libopenblas.so"):
        pytest.skip("needs the system's OpenBLAS (Debian: libopenblas-dev)")
    source, program = tmp_path / "program.c", tmp_path / "program"
    source.write_text(WITH_THE_SYSTEMS_OPENBLAS)
    flags = execute(
        sys.executable, "-m", "pyblasgpu", "config", "--cflags", "--libs"
    ).stdout.split()
    execute(*CC, source, "-rdynamic", *flags, "-Wl,--no-as-needed", "-lopenblas", "-o", program)
    assert execute(program, BLASGPU_BACKEND="cpu").stdout == "1.000000 3.000000 0"
