import ctypes
import functools
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from c.installation import CC, NO_GPU, STRICT_C99, execute
from compat.netlib import debian_folder
from compat.preloading import PROGRAMS

from pyblasgpu._core.installation import NATIVE_DIR


def config(*options):
    return execute(sys.executable, "-m", "pyblasgpu", "config", *options).stdout.strip()


@pytest.fixture(scope="session")
def library():
    return Path(config("--compat"))


@pytest.fixture(scope="session")
def compat(library):
    """The library in this process, where it follows the `backend` fixture."""
    return ctypes.CDLL(str(library))


@pytest.fixture(scope="session")
def core():
    return ctypes.CDLL(str(NATIVE_DIR / "lib" / "libblasgpu.so.1"))


@pytest.fixture(scope="session")
def reference():
    """The path of Netlib's own library."""
    path = debian_folder("blas") / "libblas.so.3"
    if not path.exists():
        pytest.skip("needs the reference BLAS (Debian: libblas3)")
    return path


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles programs/<name>.c, with the flags that `pyblasgpu config` prints."""
    folder, flags = tmp_path_factory.mktemp("compat"), config("--cflags", "--compat", "--libs")
    support = PROGRAMS.parents[1] / "c" / "support"

    def built(name, shared=False):
        output = folder / name
        program = [f"-I{support}", support / "check.c", *shlex.split(flags)]
        if not output.exists():
            rest = ["-shared", "-fPIC"] if shared else program
            execute(*CC, *STRICT_C99, PROGRAMS / f"{name}.c", *rest, "-o", output)
        return output

    return built


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    @functools.cache
    def build(source, *flags, name="a.out"):
        output = tmp_path_factory.mktemp("forwarding") / name
        source = PROGRAMS / f"{source}.c"
        execute(*CC, *STRICT_C99, source, *flags, "-pthread", "-ldl", "-lm", "-o", output)
        return output

    return build


@pytest.fixture(scope="session")
def caller(compiled):
    """Builds programs/caller.c on a traced BLAS."""

    def build(*flags, blas="own"):
        defines = [flag for flag in flags if flag.startswith("-D")]
        options = "-shared", "-fPIC", f'-DNAME="{blas}"', *defines
        return compiled("caller", *flags, compiled("traced_blas", *options, name=f"lib{blas}.so"))

    return build


@pytest.fixture
def preloaded(library):
    return functools.partial(execute, LD_PRELOAD=library, **NO_GPU)


@pytest.fixture
def on_stand_in(compiled, library, tmp_path):
    """Runs a program on a copy of the library, which finds another core beside itself."""
    flags = "-shared", "-fPIC", f"-I{NATIVE_DIR / 'include'}"
    shutil.copy(compiled("stand_in_core", *flags), tmp_path / "libblasgpu.so.1")
    return functools.partial(execute, LD_PRELOAD=shutil.copy(library, tmp_path))
