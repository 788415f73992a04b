"""Writes what the named modules of this package generate: `python -m routines FOLDER MODULE...`.

Each has a function `files()`, which gives whole files by their paths within FOLDER.
"""

import argparse
import importlib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m routines", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("modules", nargs="+")
    options = parser.parse_args()
    for module in options.modules:
        for name, text in importlib.import_module(f"routines.{module}").files().items():
            path = options.folder / name
            # An unchanged file keeps its date, so that nothing is rebuilt.
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")


main()
