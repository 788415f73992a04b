"""Reads the manual's pages, and runs their commands as a reader would."""

import re
import shlex
import sys

from c.installation import ROOT, execute, machine_for

README = ROOT / "README.md"
PORTING = ROOT / "docs" / "porting.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]

_FENCED = re.compile(r"^ *(```+|~~~+) *(\S*).*\n((?s:.*?))^ *\1$", re.MULTILINE)


def blocks(page):
    """The language and the text of each fenced block."""
    return [(language, text) for _, language, text in _FENCED.findall(page.read_text())]


def snippet(page, language):
    (text,) = (text for found, text in blocks(page) if found == language)
    return text


def prose(page):
    return _FENCED.sub("", page.read_text())


def shell(command, folder, backend):
    """Runs a command in `folder`, with this checkout's `pyblasgpu`, and with the log on."""
    python, tools = shlex.quote(sys.executable), folder / "bin"
    tools.mkdir(exist_ok=True)
    for name, start in {"python": python, "pyblasgpu": f"{python} -m pyblasgpu"}.items():
        search_path = f"{shlex.quote(str(ROOT))}${{PYTHONPATH:+:$PYTHONPATH}}"
        (tools / name).write_text(f'#!/bin/sh\nPYTHONPATH={search_path} exec {start} "$@"\n')
        (tools / name).chmod(0o755)
    script = f'cd {shlex.quote(str(folder))}; PATH="$PWD/bin:$PATH"; {command}'
    return execute("sh", "-ec", script, BLASGPU_LOG=1, **machine_for(backend))


def routines_in(log, backend):
    """The routines that a log names, all of which `backend` must have served."""
    calls = re.findall(r"^blasgpu_.*?: (\w+) (\w+)", log, re.MULTILINE)
    assert {served_by for served_by, _ in calls} == {backend}, log
    return {routine for _, routine in calls}
