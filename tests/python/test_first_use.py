"""The parts of the package that are imported at their first use, whichever way that comes."""

import pytest
from python.helpers import output_of, run_python

START = """
import sys, numpy as np, pyblasgpu
x = pyblasgpu.asarray([3, 1, 2])
assert "pyblasgpu._functions" not in sys.modules
"""


@pytest.mark.parametrize(
    ("use", "printed"),
    [
        ("print(pyblasgpu.sort(x).get())", "[1 2 3]"),
        ("print(np.sort(x).get())", "[1 2 3]"),
        ("print(pyblasgpu.add.outer(x, x)[0].get())", "[6 4 5]"),
        ("np.add.at(x, [0, 0], 1); print(x.get())", "[5 1 2]"),
        (
            "from pyblasgpu import *; print(sort(add(x, x)).get(), abs.__module__)",
            "[2 4 6] builtins",
        ),
        ("print({'sort', 'exp', 'blas', 'zeros'} <= {*dir(pyblasgpu)})", "True"),
        ("print(hasattr(pyblasgpu, 'sorted'))", "False"),
    ],
)
def test_a_function_is_found(use, printed):
    assert output_of(run_python("-c", START + use)) == printed + "\n"


FORK_DURING_THE_IMPORT = """
import os, signal, threading, time

name, within = sys.argv[1:]
is_midway = threading.Event()

def linger(event, arguments):
    if event == "import" and arguments[0].startswith(within) and not is_midway.is_set():
        is_midway.set()
        time.sleep(0.5)

sys.addaudithook(linger)
threading.Thread(target=getattr, args=(pyblasgpu, name)).start()
assert is_midway.wait(30)
if os.fork() == 0:
    signal.alarm(10)
    os._exit(0 if hasattr(pyblasgpu, name) else 1)
print(os.wait()[1])
"""


@pytest.mark.parametrize("name", ["sort", "blas", "linalg", "random"])
def test_a_fork_during_another_threads_first_use_does_not_hang_the_child(name):
    within = f"pyblasgpu.{'_functions' if name == 'sort' else name}."
    program = START + FORK_DURING_THE_IMPORT
    assert output_of(run_python("-W", "ignore", "-c", program, name, within)) == "0\n"
