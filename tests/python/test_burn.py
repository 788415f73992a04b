"""The burn command. On the CPU back end it runs the same loop and the same checks."""

import os
import pty
import re
import signal
import subprocess
import sys

import pytest
from c.installation import NO_GPU
from python.helpers import ROOT, assert_fails_in_one_line, output_of, run_command, run_python

from pyblasgpu import _cli
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product
from pyblasgpu._cli.burn import report
from pyblasgpu._cli.burn.count import tensor_work

# Burns in a process of its own, with one fault in one call of `matmul` or of the comparison.
FAULTY = """
import itertools, sys
import numpy as np
from pyblasgpu import _cli, axpy_nrm2, last_kernel, matmul
from pyblasgpu._cli.burn import load

def flip_a_last_bit(a, b, out):
    matmul(a, b, out)
    last = out[-1, -1:]
    bits = last._view((1,), (1,), dtype=np.dtype(np.uint8))
    bits[...] = bits.get() ^ 1

def skip_an_element(a, b, out):
    kept = out[5, 7].copy()
    matmul(a, b, out)
    out[5, 7] = kept

def write(value):
    def multiply(a, b, out):
        matmul(a, b, out)
        kernel = last_kernel()
        load.last_kernel = lambda: kernel  # and not that of the assignment
        out[5, 7] = value
    return multiply

def burn(name, fault, turn, type_name):
    sound, turns = globals()[name], itertools.count()
    setattr(load, name, lambda *x, **y: (fault if next(turns) == turn else sound)(*x, **y))
    status = _cli.main(["burn", "--type", type_name, "--size", "130", "--products", "9"])
    setattr(load, name, sound)
    load.last_kernel = last_kernel
    print("status", status, flush=True)
"""


def burn_with_faults(backend, *calls):
    process = run_python("-c", "\n".join([FAULTY, *calls]), BLASGPU_BACKEND=backend)
    assert re.findall(r"status (\d+)", output_of(process)) == ["1"] * len(calls)
    return process


def test_a_timed_run(backend):
    size = 2048 if backend == "cuda" else 200
    process = run_command("burn", "--seconds", 0.5, "--size", size, BLASGPU_BACKEND=backend)
    output = output_of(process)
    assert f"by {backend} sgemm" in output and "wrong results 0\n" in output
    assert f"2 x {size} x {size} x {size} = {2 * size**3:,} operations" in output
    assert re.match(r"burn +\d+% .* products .*FLOP/s  0 wrong\n", process.stderr)

    formula = r"useful rate +(\S+) (.)FLOP/s = (\S+) x (\S+) / (\S+) s"
    rate, prefix, count, each, seconds = re.search(formula, output.replace(",", "")).groups()
    assert float(seconds) >= 0.5 and int(count) > 1 and int(each) == 2 * size**3
    printed = float(rate) * {"G": 1e9, "T": 1e12}[prefix]
    assert printed == pytest.approx(int(count) * int(each) / float(seconds), rel=0.01)

    for kind in ("resident", "held") if backend == "cuda" else ("resident",):
        sizes = re.search(kind + r": (\S+) MiB at the start (\S+) MiB", output.replace(",", ""))
        assert 0 < float(sizes[2]) <= float(sizes[1]) + 32


def test_one_flipped_bit_is_caught_in_every_type(backend):
    calls = [f"burn('matmul', flip_a_last_bit, 4, '{name}')" for name in PRECISIONS]
    process = burn_with_faults(backend, *calls)
    assert re.findall(rf"by {backend} (\w+)gemm", process.stdout) == list(PRECISIONS)
    assert process.stdout.count("wrong results 1, first product 4\n") == len(calls)
    assert process.stderr.count("1 of 9 results were wrong\n") == len(calls)


def test_missing_work_and_nan_are_caught(backend):
    process = burn_with_faults(
        backend,
        "burn('matmul', skip_an_element, 6, 's')",
        "burn('matmul', lambda *_: None, 6, 'h')",
        "burn('matmul', write(np.nan), 6, 'd')",
        "burn('axpy_nrm2', lambda *_, out: None, 6, 's')",
    )
    assert re.findall(r"wrong results \d, first product (\d)", process.stdout) == ["6"] * 4


def test_a_wrong_reference_is_caught_wherever_the_element_is(backend):
    calls = [f"burn('matmul', write(1000), 0, '{name}')" for name in PRECISIONS]
    process = burn_with_faults(backend, *calls, "burn('matmul', write(np.nan), 0, 's')")
    assert process.stderr.count("the first result is wrong") == len(calls) + 1


def test_a_comparison_that_passes_everything_is_caught(backend):
    process = burn_with_faults(backend, "burn('axpy_nrm2', lambda *_: 0, 0, 's')")
    assert "the comparison has passed an output" in process.stderr


def test_ctrl_c_on_a_terminal_gives_the_summary(backend):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "pyblasgpu", "burn", "--seconds", "60", "--size", "200"]
    variables = {**os.environ, "BLASGPU_BACKEND": backend}
    with subprocess.Popen(
        command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, stderr=theirs, text=True
    ) as process:
        os.close(theirs)
        first_line = os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=50)
    os.close(ours)
    assert first_line.startswith(b"\r\033[Kburn ") and b"\n" not in first_line
    assert process.returncode == 130 and "wrong results 0\n" in output


def test_without_a_gpu_it_does_not_burn_the_cpu_unasked():
    process = run_command("burn", BLASGPU_BACKEND="auto", **NO_GPU)
    assert_fails_in_one_line(process, "no usable GPU", "BLASGPU_BACKEND=cpu")


@pytest.mark.parametrize(
    "options",
    ["--seconds nan", "--products -1", "--size 0", "--size 4000000000", "--size 7 --type h"],
)
def test_bad_options(options, capsys):
    assert _cli.main(["burn", *options.split()]) == 1
    assert f"{options.split()[0]} is " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("type_name", "n", "kernel", "operations", "source"),
    [
        ("s", 8192, "split-fp16 sm90", 6 * 8192**3, "fp16"),
        ("s", 4097, "split-fp16 sm90 split-k", 6 * 4352 * 4224 * 4160, "fp16"),
        ("c", 1000, "split-fp16 sm90", 24 * 1024**3, "fp16"),
        ("h", 4096, "wgmma 256x192 sm90", 2 * 4096 * 4224 * 4096, "fp16"),
        ("bf16", 130, "wgmma 128x128 sm90", 2 * 256 * 256 * 192, "bf16_dst_fp32"),
        ("c", 130, "wgmma-tf32 128x256 sm90", 8 * 256 * 256 * 144, "tf32_dst_fp32"),
        ("d", 8192, "fp64-mma 128x128x16 sm90", 2 * 8192**3, "fp64"),
        ("d", 8192, "int8 sm90", 28 * 8192**3, "int8"),
        ("d", 1024, "int8 sm80", 30 * 1024**3, "int8"),
        ("d", 2048, "int8 sm80", 28 * 2048**3, "int8"),
        ("z", 1024, "int8 sm80", 64 * 1024**3, "int8"),
        ("z", 2100, "int8 sm90 split-k", 60 * 2304 * 2304 * 2176, "int8"),
        ("z", 512, "fp64-mma 64x64x16 sm90", 8 * 512**3, "fp64"),
        ("z", 512, "fp64-mma-3m 64x64x16 sm90", 6 * 512**3, "fp64"),
    ],
)
def test_tensor_core_counts(type_name, n, kernel, operations, source, capsys):
    product = Product(n, n, n, type=type_name)
    report.show_counts(product, tensor_work(product, f"cuda {type_name}gemm {kernel}"))
    output = capsys.readouterr().out
    assert f"= {operations:,} tensor-core operations" in output
    profiler, command = output.splitlines()[-1].split(" -m pyblasgpu ")
    assert f"--metrics sm__ops_path_tensor_src_{source}.sum " in profiler
    args = _cli._parser().parse_args(command.split())
    assert (args.type, args.size, args.products) == (type_name, n, 1)


@pytest.mark.parametrize(
    ("kernel", "phrase"),
    [("fp64-mma 128x128x16 sm90", "unknown"), ("fma 64x128", "no tensor-core operations")],
)
def test_no_count_is_made_up(kernel, phrase, capsys):
    product = Product(4097, 4097, 4097, type="d")
    report.show_counts(product, tensor_work(product, f"cuda dgemm {kernel}"))
    assert f"issued        {phrase}" in capsys.readouterr().out


def test_the_tiles_are_those_of_the_core():
    table = (ROOT / "cuda_src/cuda/families/kernel_table.cpp").read_text()
    types = {"Single": "s", "Double": "d", "ComplexSingle": "c", "ComplexDouble": "z"}
    rows = [
        (types.get(group, "h"), name, tuple(map(int, tile)))
        for group, body in re.findall(r"Kernel k(\w+)\[\] = \{(.*?)\n\};", table, re.DOTALL)
        for name, *tile in re.findall(r'"(.*)", +&k\w+, +(\d+), +(\d+), +(\d+)', body)
    ]
    assert len(rows) == table.count(" &k") - table.count("Kernel &k") > 50
    plan = (ROOT / "cuda_src/cuda/plan/int8_plan.hpp").read_text()
    side, depth = map(int, re.search(r"kTileLines = (\d+), kBlockDepth = (\d+)", plan).groups())
    for type_name, name, in_table in rows:
        tile = (side, side, depth) if name.startswith("int8") else in_table
        work = tensor_work(Product(1, 1, 1, type=type_name), f"cuda {type_name}gemm {name}")
        assert (work and work.sides) == (tile if " sm" in name else None), name
