"""Builds the core with CMake, and puts it in pyblasgpu/_native. The rest is in pyproject.toml.

BLASGPU_WERROR=ON in the environment turns compiler warnings into errors. BLASGPU_NVCC names a
CUDA compiler to use in place of the one that pip fetches.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from cffi import FFI
from setuptools import Command, Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build import build
from setuptools.errors import CompileError, PlatformError

ROOT = Path(__file__).resolve().parent
NATIVE = Path("pyblasgpu", "_native")
SONAME = "libblasgpu.so.1"


def read_version() -> str:
    header = (ROOT / "cuda_src/include/blasgpu.h").read_text(encoding="utf-8")
    return ".".join(re.findall(r"#define BLASGPU_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header))


def package_files(package: str, pattern: str) -> list[Path]:
    """Returns the matching files of one of the build requirements."""
    try:
        files = [Path(f.locate()) for f in metadata.files(package) or () if f.match(pattern)]
    except metadata.PackageNotFoundError:
        files = []
    if not files:
        raise PlatformError(
            f"{pattern} from the package {package} is missing: let pip isolate the build, "
            "or install build-system.requires of pyproject.toml"
        )
    return files


def find_nvcc() -> Path:
    if not (chosen := os.environ.get("BLASGPU_NVCC")):
        return package_files("nvidia-cuda-nvcc", "bin/nvcc")[0]
    if not (found := shutil.which(chosen)):
        raise PlatformError(f"BLASGPU_NVCC is {chosen}, but must name a CUDA compiler")
    return Path(found).absolute()


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    if subprocess.run(command, env=environment, check=False).returncode:
        raise CompileError(f"this command failed: {' '.join(map(str, command))}")


def compile_core(nvcc: Path, build_dir: Path, prefix: Path) -> None:
    cmake = package_files("cmake", "data/bin/cmake")[0]
    ninja = package_files("ninja", "bin/ninja")[0]
    openblas = package_files("scipy-openblas64", "lib/libscipy_openblas64_*.so")[0]
    definitions = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_MAKE_PROGRAM": ninja.resolve(),
        "CMAKE_CUDA_COMPILER": nvcc,
        "Python3_EXECUTABLE": sys.executable,
        "CMAKE_INSTALL_LIBDIR": "lib",
        "BLASGPU_BUNDLE_OPENBLAS": openblas.parent,
    }
    if "BLASGPU_WERROR" in os.environ:
        definitions["BLASGPU_WERROR"] = os.environ["BLASGPU_WERROR"]

    # nvcc looks for its libraries in lib64, but its wheel keeps them in lib.
    search_path = [str(nvcc.parents[1] / "lib"), os.environ.get("LIBRARY_PATH")]
    environment = {**os.environ, "LIBRARY_PATH": os.pathsep.join(filter(None, search_path))}

    options = [f"-D{name}={value}" for name, value in definitions.items()]
    run(
        cmake,
        "-GNinja",
        "-S",
        ROOT / "cuda_src",
        "-B",
        build_dir,
        *options,
        environment=environment,
    )
    run(cmake, "--build", build_dir, environment=environment)
    shutil.rmtree(prefix, ignore_errors=True)
    run(cmake, "--install", build_dir, "--prefix", prefix)


def reusable_build_dir(nvcc: Path) -> Path:
    build_dir = ROOT / "build" / "core"
    cache = build_dir / "CMakeCache.txt"
    if cache.exists() and f"={nvcc}\n" not in cache.read_text(encoding="utf-8"):
        shutil.rmtree(build_dir)  # CMake cannot change compilers
    return build_dir


def flatten_links(libraries: Path) -> None:
    """Leaves one copy of the library, since a wheel would store each symbolic link as another."""
    (libraries / SONAME).resolve().replace(libraries / SONAME)
    for path in libraries.glob("libblasgpu.so*"):
        if path.is_symlink():
            path.unlink()
    # A linker script, so that -lblasgpu still works.
    (libraries / "libblasgpu.so").write_text(f"INPUT({SONAME})\n")


def write_declarations(prefix: Path) -> None:
    """Parses the headers now, which would take most of the time of each import."""
    declarations = FFI()
    include = prefix / "include"
    text = (include / "blasgpu.h").read_text(encoding="utf-8")
    text = re.sub(r'#include "(.*)"', lambda x: (include / x[1]).read_text(encoding="utf-8"), text)
    # cffi has no preprocessor.
    for pattern in (r"/\*.*?\*/", r"#ifdef __cplusplus.*?#endif", r"#[^\n]*", "BLASGPU_API"):
        text = re.sub(pattern, "", text, flags=re.DOTALL)
    declarations.cdef(text)
    declarations.set_source("declarations", None)
    declarations.emit_python_code(str(prefix / "share/blasgpu/python/declarations.py"))


class BuildCore(Command):
    description = "build libblasgpu with CMake"

    def initialize_options(self) -> None:
        self.build_lib = ""
        self.editable_mode = False

    def finalize_options(self) -> None:
        self.build_lib = self.get_finalized_command("build_py").build_lib

    def run(self) -> None:
        if sys.platform != "linux":
            raise PlatformError("blasgpu builds only on Linux")
        prefix = (ROOT if self.editable_mode else Path(self.build_lib).resolve()) / NATIVE
        nvcc = find_nvcc()
        if nvcc.is_relative_to(sys.prefix):
            compile_core(nvcc, reusable_build_dir(nvcc), prefix)
        else:
            # An isolated build's compiler vanishes afterwards, so its objects cannot be reused.
            with tempfile.TemporaryDirectory() as build_dir:
                compile_core(nvcc, Path(build_dir), prefix)

        flatten_links(prefix / "lib")
        write_declarations(prefix)
        for licence in package_files("scipy-openblas64", "LICENSE*"):
            shutil.copy(licence, prefix / "lib" / "openblas")
        if not self.editable_mode:  # which reads the checkout's, so that edits take effect
            built = shutil.ignore_patterns("*.mex*", "__pycache__")
            for folder in ("mex", "examples/programs", "matlab_examples/programs"):
                shutil.copytree(ROOT / folder, prefix / folder, ignore=built)


class Build(build):
    sub_commands = [*build.sub_commands, ("build_core", None)]  # noqa: RUF012


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class AnyPythonWheel(bdist_wheel):
    """The core does not use Python's C interface, so one wheel serves every version."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=read_version(),
    distclass=PlatformDistribution,
    cmdclass={"build": Build, "build_core": BuildCore, "bdist_wheel": AnyPythonWheel},
)
