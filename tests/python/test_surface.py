"""Programs rely on every line of surface.txt, so none may go or change."""

import re

import pytest
from python import surface
from python.helpers import ROOT

import pyblasgpu
from pyblasgpu import Array, blas
from pyblasgpu._cli import describe as _describe

PAGES = [
    "python.md",
    "python-arrays.md",
    "python-functions.md",
    "python-linalg.md",
    "python-solvers.md",
    "settings.md",
    "routines.md",
    "benchmark.md",
    "burn.md",
    "dask.md",
    "matlab.md",
    "tuning.md",
]


def test_nothing_is_removed_or_changed():
    lost = sorted(surface.recorded() - surface.listing())
    assert not lost, (
        "These are gone or changed, which breaks programs. Restore them. If a function has only "
        f"gained optional arguments at its end, edit its line in {surface.RECORD.name}:\n"
        + "\n".join(lost)
    )


def test_every_addition_is_recorded():
    new = sorted(surface.listing() - surface.recorded())
    assert not new, (
        "These are new. Make them private, or promise them for good with "
        "`python tests/python/surface.py`:\n" + "\n".join(new)
    )


def add_a_renamed_option(parser):
    parser.add_argument("--as-json", action="store_true")


@pytest.mark.parametrize(
    ("owner", "name", "replacement", "lost"),
    [
        (Array, "mT", None, "pyblasgpu.Array.mT"),
        (Array, "__rsub__", None, "pyblasgpu.Array.__rsub__"),
        (Array, "copy", lambda self, order="F": 0, "pyblasgpu.Array.copy(self, order='C')"),
        (pyblasgpu, "vdot", lambda x, y: 0, "pyblasgpu.vdot(a, b)"),
        (pyblasgpu, "last_transfer", lambda: 0, "pyblasgpu.last_transfer().staged_bytes is item 2"),
        (blas, "drotg", lambda b, a: 0, "pyblasgpu.blas.drotg(a, b)"),
        (_describe, "add_arguments", add_a_renamed_option, "$ pyblasgpu info --json"),
    ],
)
def test_a_break_is_detected(monkeypatch, owner, name, replacement, lost):
    if replacement:
        monkeypatch.setattr(owner, name, replacement)
    else:
        monkeypatch.delattr(owner, name)
    with pytest.raises(AssertionError, match=re.escape(lost)):
        test_nothing_is_removed_or_changed()


def test_a_removed_function_is_detected(monkeypatch):
    monkeypatch.delattr(pyblasgpu, "zeros")
    monkeypatch.setattr(pyblasgpu, "__all__", [x for x in pyblasgpu.__all__ if x != "zeros"])
    with pytest.raises(AssertionError, match=r"pyblasgpu\.zeros\("):
        test_nothing_is_removed_or_changed()


def test_the_docs_name_all_of_it():
    text = "\n".join((ROOT / "docs" / page).read_text() for page in PAGES)
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL))
    documented = set(re.findall(r"[\w-]+", code))
    wanted = {*pyblasgpu.__all__, *(name for name in dir(Array) if not name.startswith("_"))}
    wanted.update(pyblasgpu.linalg.__all__)
    for line in surface.listing():
        if line.startswith("$"):
            wanted.update(x for x in line.split()[1:] if re.fullmatch(r"(?!takes)[a-z\d-]+", x))
        elif "()" in line:
            wanted.update(re.findall(r"(?<=\)\.)\w+|(?<=\[')\w+", line))
    for name in blas.__all__:
        # The docs give a routine without its type letters.
        wanted.add(next((x for x in (name[1:], name[2:]) if x in documented), name))
    assert not wanted - documented
