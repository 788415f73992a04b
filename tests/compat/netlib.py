"""Runs Netlib's BLAS testers, and judges what they print: they end with status 0 even on failure.

BLASGPU_TEST_NETLIB_DIR names their folder, if it is not Debian's. BLASGPU_TEST_NETLIB_LAUNCHER is
a command that each is started through, for a copy that brings its own libraries.
"""

import os
import re
import shlex
import subprocess
import sysconfig
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from c.installation import HANG_SECONDS, machine_for

COMPLAINT = re.compile(r"FAIL|FATAL|SUSPECT|ABANDONED|NOT TESTED|\*{4}")
LOG_LINE = re.compile(r"blasgpu_(\w+)[^:]*: (\w+) ")
# These work on four numbers, which stay on the host under every back end.
HOST_ONLY = re.compile(r"[sdcz]rotm?g")


def debian_folder(name):
    return Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", name)


FOLDER = Path(os.environ.get("BLASGPU_TEST_NETLIB_DIR") or debian_folder("blas")).resolve()
LAUNCHER = shlex.split(os.environ.get("BLASGPU_TEST_NETLIB_LAUNCHER", ""))


@dataclass(frozen=True)
class Netlib:
    """One of the 24 programs."""

    cblas: bool
    level: int
    type: str

    def __str__(self):
        return f"x{self.type}cblat{self.level}" if self.cblas else f"xblat{self.level}{self.type}"

    @property
    def routine_count(self):
        real, complex_ = {1: (10 if self.cblas else 13, 10), 2: (16, 17), 3: (6, 9)}[self.level]
        return real if self.type in "sd" else complex_

    @property
    def passes_per_routine(self):
        """From level 2 there is one for the error exits, and one for each layout."""
        return 1 if self.level == 1 else 3 if self.cblas else 2

    def run(self, folder, backend, *preloaded):
        """Returns its report, and what went to stderr, which is the core's log."""
        program = FOLDER / str(self)
        if not program.exists():
            # A folder that was asked for must not pass by skipping.
            give_up = pytest.fail if "BLASGPU_TEST_NETLIB_DIR" in os.environ else pytest.skip
            give_up(f"needs Netlib's testers in {FOLDER} (Debian: libblas-test)")
        stem = f"{self.type}blat{self.level}"
        settings = FOLDER / (f"{self.type}in{self.level}" if self.cblas else f"{stem}.in")
        variables = {
            **machine_for(backend),
            "BLASGPU_LOG": 1,
            "LD_PRELOAD": ":".join(map(str, preloaded)),
        }
        process = subprocess.run(
            [*LAUNCHER, program],
            input=settings.read_text() if self.level > 1 else "",
            env=os.environ | {name: str(value) for name, value in variables.items()},
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=HANG_SECONDS,
            check=False,
        )
        assert process.returncode == 0, process.stdout + process.stderr[-2000:]
        summary = folder / f"{stem}.out"
        return process.stdout + (summary.read_text() if summary.exists() else ""), process.stderr

    def faults(self, report, log, backend):
        """Returns every reason to doubt that all its routines passed on that back end."""
        faults = [line.strip() for line in report.splitlines() if COMPLAINT.search(line)]
        passed = passed_routines(report)
        # Only the total is regular: the CBLAS testers report gerc's error exits as geru's.
        count = self.routine_count
        if (len(passed), passed.total()) != (count, count * self.passes_per_routine):
            faults.append(f"passes are missing: {dict(passed)}")

        served, strays = Counter(), Counter()
        for line in log.splitlines():
            call = LOG_LINE.match(line)
            if call and (call[2] == backend or HOST_ONLY.fullmatch(call[1])):
                served[call[1]] += 1
            elif not line.startswith("Note: The following floating-point"):  # gfortran's
                strays[f"{call[1]} ran on {call[2]}" if call else line] += 1
        faults += strays

        claimed = Counter()
        for name, calls in re.findall(r"(\w+) +PASSED THE .*\( *(\d+) CALLS", report):
            claimed[core_name(name)] += int(calls)
        faults += [
            f"{backend} served {served[name]} calls of {name}"
            for name in passed
            if served[name] < max(claimed[name], 1)
        ]
        return faults


TESTERS = {
    str(tester): tester
    for tester in (
        Netlib(c, level, t) for c in (False, True) for level in (1, 2, 3) for t in "sdcz"
    )
}


def core_name(name):
    return name.lower().removeprefix("cblas_")


def passed_routines(report):
    return Counter(map(core_name, re.findall(r"(\w+)\s+(?:PASSED THE|----- PASS)", report)))
