"""CMake alone sets up a build on the system's OpenBLAS. The second tier also compiles it."""

import json
import shutil
from pathlib import Path

import pytest
from c.installation import CC, ROOT, compiler_finds, execute


def test_cmake_alone_gives_the_core_the_systems_openblas(tmp_path):
    if not (shutil.which("cmake") and shutil.which("nvcc") and compiler_finds("libopenblas.so")):
        pytest.skip("needs cmake, nvcc and the system's OpenBLAS (Debian: libopenblas-dev)")
    execute("cmake", "-S", ROOT / "cuda_src", "-B", tmp_path, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    words = " ".join(
        entry["command"] for entry in json.loads((tmp_path / "compile_commands.json").read_text())
    ).split()
    (definition,) = {word for word in words if word.startswith("-DBLASGPU_OPENBLAS_PATH=")}
    chosen = Path(definition.partition("=")[2].strip('\\"'))
    assert chosen.name == "libopenblas.so.0"  # which needs no development package
    assert chosen.samefile(execute(*CC, "-print-file-name=libopenblas.so").stdout.strip())
