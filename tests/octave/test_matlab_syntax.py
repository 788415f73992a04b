"""The .m files avoid the Octave-only syntax and functions that mh_lint lets through."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
M_FILES = sorted(
    path.relative_to(ROOT).as_posix()
    for folder in ("mex", "matlab_examples", "tests/octave")
    for path in (ROOT / folder).rglob("*.m")
)

# A quote right after a value is a transpose. Anywhere else it opens a character array.
TEXT_OR_COMMENT = re.compile(r"""(?<![\w)\]}'.])'(?:[^'\n]|'')*'|(?:%|\.\.\.).*""")
OCTAVE_ONLY = re.compile(
    r"""
      ["#!]
    | [-+*/^|&]= | \+\+ | -- | \*\*
    | [)\]][({]
    | (?<![\w.])(?:
          end(?:if|for|while|function|switch|classdef|methods|properties|_try_catch)
        | (?:end_)?unwind_protect\w* | do | until
        | printf | puts | fputs | fdisp | fflush | stdout | stderr | print_usage
        | rows | columns | ifelse | merge | postpad | prepad | nthargout | isargout
        | is_function_handle | ostrsplit | substr | toupper | tolower | unlink | OCTAVE_\w+
      )\b
    """,
    flags=re.VERBOSE,
)


def octave_only_syntax(source):
    code = TEXT_OR_COMMENT.sub("_", source)
    return [line.strip() for line in code.splitlines() if OCTAVE_ONLY.search(line)]


@pytest.mark.parametrize("name", M_FILES)
def test_file_suits_matlab(name):
    assert octave_only_syntax((ROOT / name).read_text()) == []


def test_generated_functions_suit_matlab(gateway):
    faults = {path.name: octave_only_syntax(path.read_text()) for path in gateway.glob("*.m")}
    assert faults.pop("dtrsm_cu.m") == []
    assert {name: lines for name, lines in faults.items() if lines} == {}


def test_the_scan_tells_the_dialects_apart():
    octave_only = ["x += 1;", "endif", "unwind_protect", "f(x)(1)", "printf('a')", "rows(A')"]
    octave_only += ['x = "a";', "# note", "if a != b", "y = A'; i++;"]
    portable = ["fprintf('x += \"1\"!'); % endif", "y = A' * B'; s.rows = c{1}(2);", "a ~= b"]
    assert [line for line in octave_only if not octave_only_syntax(line)] == []
    assert [line for line in portable if octave_only_syntax(line)] == []
