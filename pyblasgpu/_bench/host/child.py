"""Runs a part of a suite in a process of its own."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

_LINES_OF_COMPLAINT = 5


def output_of(
    command: Sequence[str], variables: Mapping[str, str], folder: Path | None = None
) -> str:
    process = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if process.returncode:
        complaint = "; ".join(process.stderr.strip().splitlines()[-_LINES_OF_COMPLAINT:])
        raise RuntimeError(f"{command[0]} failed with status {process.returncode}: {complaint}")
    return process.stdout
