"""Includes in the core point downwards only."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CORE = ROOT / "cuda_src"

# From the bottom up. A folder may include itself and earlier layers, but no other of its layer.
LAYERS = [
    {"include": "the public header", "loader": "a library of its own, which loads OpenBLAS"},
    {"base": "types, views, errors, settings and conversion"},
    {
        "base/problems": "a product or another routine, with checked arguments, and how to cut it",
        "os": "all that needs the operating system's headers",
    },
    {"array/functors": "what each operator does to one element"},
    {
        "array": "the N-dimensional view, and the problems of its verbs",
        "pipeline": "host arrays on their way through a GPU: tiling, staging, overlap",
    },
    {
        "cpu": "the back end over OpenBLAS",
        "opencl": "the back end over CLBlast",
        "cuda/plan": "pure functions of a shape and a GPU's description: which kernel, cut how",
    },
    {"cuda/runtime": "devices, streams, memory and graphs"},
    {"cuda/kernels": "what all kernels share: numbers, views and launching"},
    {"cuda/kernels/sm80": "the instructions of compute capability 8.0"},
    {"cuda/kernels/sm90": "Hopper's instructions"},
    {
        "cuda/kernels/array": "the kernels for N-dimensional views",
        "cuda/kernels/blas": "the kernels of levels 1 and 2, and those that assist level 3",
        "cuda/kernels/gemm": "the portable GEMM kernels, and what all GEMM kernels share",
        "cuda/kernels/solvers": "the portable kernels under LU, Cholesky and QR",
    },
    {"cuda/kernels/gemm/formats": "the packed forms of operands, whichever GPU multiplies them"},
    {
        "cuda/kernels/gemm/fp64": "the tiles of the FP64 tensor cores",
        "cuda/kernels/gemm/int8": "double products on INT8 tensor cores, but for their main loop",
        "cuda/kernels/gemm/split": "split-precision products, but for their main loop",
    },
    {
        "cuda/kernels/blas/sm90": "the kernels that assist level 3 on Hopper",
        "cuda/kernels/gemm/sm80": "the GEMM kernels on mma.sync",
        "cuda/kernels/gemm/sm90": "the GEMM kernels that need Hopper's instructions",
        "cuda/kernels/solvers/sm90": "the solvers' kernels that need them",
    },
    {"cuda/families": "one record for each family of GEMM kernels, and the table of their times"},
    {"cuda/ops": "blocked algorithms over the kernels, which the simulated GPU runs too"},
    {"cuda/ops/solvers": "LU, Cholesky and QR over those"},
    {"cuda": "the back end's face, which joins all that to the pipeline"},
    {"dispatch": "contexts, options, the tuning file, and the choice of back end"},
    {"api": "the entry points, and the checks of their arguments"},
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}
BACK_ENDS = {"cpu", "cuda", "opencl"}
CUDA_HEADER = re.compile(r"cuda.*|cub/.*|cooperative_groups.*")
SUFFIXES = {".c", ".h", ".inc", ".cpp", ".hpp", ".cu", ".cuh"}


def sources_in(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)


def includes_of(path, bracket):
    return re.findall(rf'^\s*#\s*include {bracket}(.*?)[">]', path.read_text(), re.MULTILINE)


def in_core(header):
    """Its path within the core, or None if it is someone else's."""
    for path in (Path(header), Path("include", header)):
        if (CORE / path).is_file():
            return path
    return None


FILES = [p.relative_to(CORE) for p in sources_in(CORE) if not p.is_relative_to(CORE / "compat")]
INCLUDES = {
    file: [
        in_core(h) or Path(h)
        for h in includes_of(CORE / file, '"')
        if not h.startswith("generated/")
    ]
    for file in FILES
}


def cuda_headers_reached(file):
    own = {h for h in includes_of(CORE / file, "<") if CUDA_HEADER.fullmatch(h)}
    return own.union(*map(cuda_headers_reached, INCLUDES[file]))


def test_every_folder_has_a_layer():
    assert {str(file.parent) for file in FILES} == set(HEIGHTS)


def test_includes_point_downwards():
    def is_allowed(file, header):
        backs = {file.parts[0], header.parts[0]}
        if len(backs) == 2 and backs <= BACK_ENDS:
            return False
        is_below = HEIGHTS[str(header.parent)] < HEIGHTS[str(file.parent)]
        return is_below or header.parent == file.parent

    assert [f"{f} -> {h}" for f in FILES for h in INCLUDES[f] if not is_allowed(f, h)] == []


def test_no_files_include_each_other():
    """A header and the source of the same name count as one."""
    sorter = graphlib.TopologicalSorter()
    for file, headers in INCLUDES.items():
        unit = file.with_suffix("")
        sorter.add(unit, *{header.with_suffix("") for header in headers} - {unit})
    sorter.prepare()  # raises an error that lists the cycle


def test_only_the_runtime_the_kernels_and_their_back_end_need_cudas_headers():
    needing = {file.parts[:2] for file in FILES if cuda_headers_reached(file)}
    assert {folder for folder, _ in needing} == {"cuda"}
    assert {part for _, part in needing if "." not in part} == {"kernels", "runtime"}


@pytest.mark.parametrize("folder", ["cuda_src/compat", "mex"])
def test_the_public_header_is_enough_for(folder):
    # That one gives a program CUDA's types, if it has them.
    files = [file for file in sources_in(ROOT / folder) if file.name != "cublas_types.h"]
    headers = {h for file in files for bracket in '"<' for h in includes_of(file, bracket)}
    assert {path.parts[0] for path in map(in_core, headers) if path} - {"compat"} == {"include"}
    assert not any(map(CUDA_HEADER.fullmatch, headers))
