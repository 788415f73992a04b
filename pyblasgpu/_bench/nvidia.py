"""Finds NVIDIA's shared libraries."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

_MAJOR_VERSIONS = ("13", "12", "11", "11.0")

DLOPEN_FLAGS = os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE


def candidates(library: str) -> Iterator[str]:
    """Lists where a library may be: pip's packages, then the toolkit, then the loader's path."""
    names = [f"lib{library}.so.{major}" for major in _MAJOR_VERSIONS]
    folders = [folder for entry in sys.path for folder in sorted(Path(entry).glob("nvidia/*/lib"))]
    for root in filter(None, (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"))):
        folders += [Path(root, "lib64"), Path(root, "lib")]
    folders.append(Path("/usr/local/cuda/lib64"))
    paths = (folder / name for folder in folders for name in names)
    yield from (os.path.abspath(path) for path in paths if os.path.isfile(path))
    yield from names
