"""Runs the code in the README and the porting page. tests/octave/test_readme.py has MATLAB's."""

import re

import numpy as np
import pytest
from docs.pages import PORTING, README, blocks, prose, routines_in, shell, snippet
from python.helpers import assert_product

import pyblasgpu

INFO = "pyblasgpu info"
RUN = "pyblasgpu run -- python script.py"
# tests/install installs, tests/tuning tunes, and the fixtures in tests/octave build the gateway.
TOO_SLOW = ["make demo", "make test"]


@pytest.mark.parametrize(
    ("page", "languages"),
    # The text is a pair of calls with no program around them.
    [(README, ["c", "matlab", "python", "sh"]), (PORTING, ["c", "matlab", "text"])],
    ids=["README", "porting"],
)
def test_no_block_goes_untested(page, languages):
    assert sorted(language for language, _ in blocks(page)) == languages


def test_no_command_goes_untested():
    commands = [line.split("#")[0].strip() for line in snippet(README, "sh").splitlines()]
    assert commands == TOO_SLOW
    assert f"`{INFO}`" in prose(README) and f"`{RUN}`" in prose(README)


def test_info(backend, tmp_path):
    assert re.search(rf"(?im)^back end\W+{backend}\b", shell(INFO, tmp_path, backend).stdout)


def test_an_unchanged_program(backend, tmp_path):
    script = "import numpy as np; print((np.full((90, 80), 2.0) @ np.ones((80, 70))).sum())"
    (tmp_path / "script.py").write_text(script)
    result = shell(RUN, tmp_path, backend)
    assert float(result.stdout) == 2 * 90 * 80 * 70
    assert routines_in(result.stderr, backend) == {"dgemm"}


def test_python(backend, capfd):
    names = {}
    with pyblasgpu.options(log=True):
        exec(snippet(README, "python"), names)
    printed, log = capfd.readouterr()
    assert printed.startswith(f"{backend} sgemm ")
    assert routines_in(log, backend) >= {"sgemm", "ssyrk", "sgemv"}

    a, c, s, g, y = (names[name] for name in "acsgy")
    some = np.s_[::37]
    assert_product(c[some, some], a[some], a[some].T)
    upper = s[some, some]
    assert_product(upper + np.triu(upper, 1).T, a[some], a[some].T)
    assert_product(y, a.T, a.astype(np.float64) @ a[0])
    assert g.device.startswith(backend)


@pytest.mark.parametrize(
    ("page", "printed", "routines"),
    [
        (README, "4 10\n", {"sgemm"}),
        (PORTING, "C = [4 7; 40 59], and cuBLAS's index is 4\n", {"somatcopy", "strmm", "isamax"}),
    ],
    ids=["README", "porting"],
)
def test_c(backend, tmp_path, page, printed, routines):
    (tmp_path / "program.c").write_text(snippet(page, "c"))
    (build,) = re.findall(r"`(cc program\.c .*?)`", prose(README))
    result = shell(f"{build} -Wall -Wextra -Werror; ./a.out", tmp_path, backend)
    assert result.stdout == printed
    assert routines_in(result.stderr, backend) >= routines
