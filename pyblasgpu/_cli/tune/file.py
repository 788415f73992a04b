"""Writes tuning files. Only the core reads their choices."""

import codecs
import fcntl
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, TypeAlias

from pyblasgpu._core.info import tuning_info
from pyblasgpu._core.library import BlasGpuError
from pyblasgpu._core.settings import options
from pyblasgpu._core.warning import drop_tuning_warning

Choices: TypeAlias = dict[str, str]

VERSION = 1
DEFAULT = "default"
_HEAD = f"""\
# Written by `pyblasgpu tune`. Edit it, or delete it to return to the defaults.
# A device's choice comes before its architecture's, and that before the default.
# crossover: the side of the smallest square product on host arrays that auto gives to the GPU.
# kernels: weights on their estimated times. One with a lower weight is chosen more often.
version = {VERSION}
"""


def title(kind: str, name: str) -> str:
    return f"[{kind} {' '.join(re.findall(r'[A-Za-z0-9.-]+', name))}]"


def section(heading: str, choices: Mapping[str, str]) -> str:
    return "".join([f"\n{heading}\n", *(f"{name} = {value}\n" for name, value in choices.items())])


class Trials:
    """Files that each make some choices for one device, to be timed.

    They are in no folder, so a run that is killed leaves nothing behind.
    """

    def __init__(self, heading: str) -> None:
        self._heading = heading
        self._files: dict[str, IO[str]] = {}

    def __enter__(self) -> "Trials":
        return self

    def __exit__(self, *error: object) -> None:
        for file in self._files.values():
            file.close()

    def path_of(self, choices: Mapping[str, str]) -> str:
        text = _HEAD + section(self._heading, choices)
        if text not in self._files:
            self._files[text] = file = tempfile.TemporaryFile("w", encoding="utf-8")  # noqa: SIM115
            file.write(text)
            file.flush()
        return f"/proc/self/fd/{self._files[text].fileno()}"


class Destination:
    """The file that gets the result. It fails at once if that could not be stored."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))  # a link stays one
        if self.path.exists() and not self.path.is_file():
            raise OSError(f"{path} is not a regular file")
        self._refuse_if_newer()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(self.path.parent, os.W_OK):
            raise OSError(f"the folder {self.path.parent} cannot be written")

    def store(self, sections: Mapping[str, Choices]) -> Path | None:
        """Replaces these sections, and keeps the others. Returns where a damaged file went."""
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)  # or another run's sections might come meanwhile
            return self._store_alone(sections)
        finally:
            os.close(folder)

    def _store_alone(self, sections: Mapping[str, Choices]) -> Path | None:
        self._refuse_if_newer()
        is_damaged = self.path.exists() and bool(_problem_with(self.path))
        head, *earlier = re.split(r"(?m)^(?=[ \t]*\[)", "" if is_damaged else self._text())
        replaced = set(map(_key, sections))
        kept = [f"\n{text.rstrip()}\n" for text in earlier if _key(text) not in replaced]
        new = [section(heading, choices) for heading, choices in sections.items()]
        text = "".join([f"{head.rstrip()}\n" if head else _HEAD, *kept, *new])

        # Always this name, so that the next run replaces what a killed one has left.
        draft = self.path.with_name(f".{self.path.name}.draft")
        draft.unlink(missing_ok=True)
        try:
            with draft.open("x", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if problem := _problem_with(draft):
                raise BlasGpuError(problem)
            backup = self._back_up() if is_damaged else None
            if self.path.exists():
                shutil.copymode(self.path, draft)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        return backup

    def _text(self) -> str:
        data = self.path.read_bytes() if self.path.exists() else b""
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return re.sub("\r\n?", "\n", data.decode("utf-16" if is_wide else "utf-8-sig", "replace"))

    def _refuse_if_newer(self) -> None:
        found = re.search(r"(?mi)^\s*version\s*=\s*([0-9]+)", self._text())
        if found and int(found[1]) > VERSION:
            raise ValueError(
                f"{self.path} is from a newer blasgpu (its version is {found[1]}), and stays as it "
                "is: move it, or name another file with --out"
            )

    def _back_up(self) -> Path:
        backup = self.path
        while backup.exists():
            backup = backup.with_name(f"{backup.name}.bak")
        return Path(shutil.copy2(self.path, backup))


def _key(text: str) -> str:
    """Of the section that the text starts with, as the core compares titles."""
    return re.sub("[^a-z0-9]", "", text.partition("]")[0].lower())


def _problem_with(path: Path) -> str:
    with options(tuning=path):
        drop_tuning_warning()
        return tuning_info()["problem"]
