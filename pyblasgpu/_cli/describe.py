"""The `info` command."""

import argparse
import contextlib
import json

from pyblasgpu._core.context import memory_info
from pyblasgpu._core.info import DeviceInfo, OpenClDeviceInfo, TuningInfo, info
from pyblasgpu._core.installation import NATIVE_DIR
from pyblasgpu._core.library import BlasGpuError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print pyblasgpu.info() as JSON")


def run(args: argparse.Namespace) -> int:
    # Only starting a GPU shows whether it can run, and `info` alone leaves it free for others.
    with contextlib.suppress(BlasGpuError, MemoryError, ValueError):
        memory_info()
    facts = info()
    if args.json:
        print(json.dumps(facts, indent=2))
        return 0
    rows = [("version", facts["version"]), ("back end", facts["backend"])]
    rows += [(f"GPU {i}", _describe_device(device)) for i, device in enumerate(facts["devices"])]
    if facts["gpu_problem"]:
        rows.append(("GPU", f"none usable: {facts['gpu_problem']}"))
    for index, device in enumerate(facts["opencl_devices"]):
        rows.append((f"OpenCL {index}", _describe_opencl_device(device)))
    if facts["opencl_problem"]:
        rows.append(("OpenCL", f"not in use: {facts['opencl_problem']}"))
    rows += [
        ("CPU library", facts["cpu_library"]),
        ("settings", " ".join(f"{name}={value}" for name, value in facts["settings"].items())),
        ("tuning", _describe_tuning(facts["tuning"])),
        ("installed in", str(NATIVE_DIR)),
    ]
    for name, value in rows:
        print(f"{name:<14}{value}")
    return 0


def _describe_tuning(tuning: TuningInfo) -> str:
    if tuning["is_in_use"]:
        return tuning["path"]
    hint = f"; `pyblasgpu tune` would write {tuning['path']}" if tuning["path"] else ""
    return tuning["problem"] or f"the defaults{hint}"


def _describe_device(device: DeviceInfo) -> str:
    major, minor = device["capability"]
    return (
        f"{device['name']}, {device['memory_bytes'] / 2**30:.1f} GiB, "
        f"compute capability {major}.{minor}, {device['multiprocessors']} multiprocessors"
    )


def _describe_opencl_device(device: OpenClDeviceInfo) -> str:
    return (
        f"{device['name']} ({device['kind']}), {device['memory_bytes'] / 2**30:.1f} GiB, "
        f"{'with' if device['has_double'] else 'no'} double precision, on {device['platform']}"
    )
