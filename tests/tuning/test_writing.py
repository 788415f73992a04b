"""Storing a result loses nothing, and leaves a whole file or the earlier one."""

import codecs
import os
import signal
import threading
import time
from pathlib import Path

import pytest
from python.helpers import run_python

from pyblasgpu import BlasGpuError, options
from pyblasgpu._cli.tune.file import Destination, title
from pyblasgpu._core.info import tuning_info

SOUND = Path(__file__).with_name("version_1.ini").read_text()
RESULT = {"[device simulated]": {"threads": "9"}, "[architecture 8.6]": {}}


def lines_in_use(path):
    with options(tuning=path):
        assert tuning_info()["is_in_use"]
    return [line for line in path.read_text().splitlines() if line and line[0] != "#"]


def test_a_first_file_gets_its_folder(file):
    path = file.parent / "new" / "tuning.ini"
    assert Destination(path).store(RESULT) is None
    assert lines_in_use(path) == [
        "version = 1",
        "[device simulated]",
        "threads = 9",
        "[architecture 8.6]",
    ]
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_gpus_and_comments_are_kept(file, encoding):
    edited = SOUND.replace("[device simulated]", " [ Device  SIMULATED ] # mine") + "# café\n"
    file.write_bytes(edited.replace("\n", "\r\n").encode(encoding))
    file.chmod(0o640)
    for _ in range(2):
        assert Destination(file).store(RESULT) is None
        assert lines_in_use(file) == [
            "version = 1",
            "[architecture 9.0]",
            "kernels s large = fma 64x32: 0.000001",
            "[opencl device gfx1030]",
            "crossover s = 1500",
            "[device simulated]",
            "threads = 9",
            "[architecture 8.6]",
        ]
    assert "# café" in file.read_text("utf-8") and file.stat().st_mode & 0o777 == 0o640


def test_each_damaged_file_is_kept_aside(file):
    backups = []
    for damage in (b"first", codecs.BOM_UTF16_LE + b"odd"):
        file.write_bytes(damage)
        backups.append((Destination(file).store(RESULT), damage))
        assert "threads = 9" in lines_in_use(file)
    assert all(backup.read_bytes() == damage for backup, damage in backups)


def test_a_newer_file_is_refused_before_and_after_the_measurements(file):
    destination = Destination(file)
    file.write_text("VERSION = 2")
    for attempt in (lambda: Destination(file), lambda: destination.store(RESULT)):
        with pytest.raises(ValueError, match=r"newer blasgpu \(its version is 2\)"):
            attempt()
    assert file.read_text() == "VERSION = 2"


def test_a_failure_leaves_the_earlier_file_and_nothing_else(file, monkeypatch):
    def fail(_):
        raise OSError("the disk is full")

    file.write_text(SOUND)
    with pytest.raises(BlasGpuError, match='threads is "many"'):
        Destination(file).store({"[device x]": {"threads": "many"}})
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="disk is full"):
        Destination(file).store(RESULT)
    assert file.read_text() == SOUND and list(file.parent.iterdir()) == [file]


def test_a_reader_keeps_the_file_that_it_opened_and_a_link_stays_one(file):
    target = file.with_name("kept-with-dotfiles")
    target.write_text(SOUND)
    file.symlink_to(target)
    with file.open() as reader:
        Destination(file).store(RESULT)
        assert reader.read() == SOUND
    assert file.is_symlink() and "threads = 9" in lines_in_use(target)


def test_runs_that_end_together_keep_both_results(file, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.05))  # between reading and renaming
    headings = ["[device first]", "[device second]"]
    runs = [threading.Thread(target=Destination(file).store, args=[{x: {}}]) for x in headings]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert sorted(lines_in_use(file)) == [*headings, "version = 1"]
    assert list(file.parent.iterdir()) == [file]


KILLED = """
import os, signal, sys
from pyblasgpu import _cli, info, options
from pyblasgpu._cli.tune import command

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

def measure(gpu, trials, clock):
    with options(tuning=trials.path_of({"threads": "2"})):
        assert info()["tuning"]["is_in_use"]
    return {} if sys.argv[2] == "storing" else die()

command._find_gpu = lambda facts: command._Gpu("cpu", "simulated", "s", "8.6")
command._measure, os.fsync = measure, die
_cli.main(["tune", "--out", sys.argv[1]])
"""


@pytest.mark.parametrize("moment", ["measuring", "storing"])
def test_a_killed_run_leaves_nothing(file, moment):
    file.write_text(SOUND)
    process = run_python("-c", KILLED, file, moment, TMPDIR=str(file.parent))
    assert process.returncode == -signal.SIGKILL, process.stderr
    assert file.read_text() == SOUND
    if moment == "storing":  # its draft lasts until the next run
        Destination(file).store(RESULT)
    assert list(file.parent.iterdir()) == [file]


def test_a_folder_is_refused(file):
    with pytest.raises(OSError, match="not a regular file"):
        Destination(file.parent)


def test_a_name_cannot_break_the_format():
    assert title("device", "Arc(TM) A770 [0x56a0] #2\n") == "[device Arc TM A770 0x56a0 2]"
