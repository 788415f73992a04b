"""Loads the Python modules that the build writes from the tables of routines and operators."""

import importlib.util
from typing import Any

from pyblasgpu._core.library import NATIVE_DIR


def load_generated(name: str) -> Any:
    """They lie with the core, which may be that of another copy of this package."""
    path = NATIVE_DIR / "share" / "blasgpu" / "python" / f"{name}.py"
    spec: Any = importlib.util.spec_from_file_location(f"pyblasgpu._native.{name}", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
