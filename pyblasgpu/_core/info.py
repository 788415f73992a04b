"""What the library is, and what it can run on."""

import os
from typing import TypedDict

from pyblasgpu._core.library import DEFAULT_CONTEXT, ask, ffi, lib, query, text
from pyblasgpu._core.settings import SETTINGS, get_setting

VERSION = text(lib.blasgpu_version())


class DeviceInfo(TypedDict):
    name: str
    memory_bytes: int
    capability: tuple[int, int]
    multiprocessors: int


class OpenClDeviceInfo(TypedDict):
    name: str
    platform: str
    kind: str
    memory_bytes: int
    has_double: bool


class TuningInfo(TypedDict):
    path: str
    is_in_use: bool
    problem: str


class Info(TypedDict):
    version: str
    backend: str
    cpu_library: str
    gpu_problem: str
    devices: list[DeviceInfo]
    opencl_problem: str
    opencl_devices: list[OpenClDeviceInfo]
    settings: dict[str, str]
    tuning: TuningInfo


def backend_in_use() -> str:
    """Unlike `info`, it loads no OpenCL driver that a call would not."""
    return text(ask(lib.blasgpu_get_info, DEFAULT_CONTEXT).backend)


def usable_gpu_count() -> int:
    """Of CUDA's. It loads no OpenCL driver that a call would not."""
    core = ask(lib.blasgpu_get_info, DEFAULT_CONTEXT)
    return 0 if text(core.gpu_problem) else int(core.device_count)


def opencl_device_in_use() -> int:
    return int(query(lib.blasgpu_get_opencl_device, "int", DEFAULT_CONTEXT))


def tuning_info() -> TuningInfo:
    tuning = ask(lib.blasgpu_get_tuning_info, DEFAULT_CONTEXT)
    return {
        "path": os.fsdecode(ffi.string(tuning.path)),
        "is_in_use": bool(tuning.is_in_use),
        "problem": text(tuning.problem),
    }


def _device_info(index: int) -> DeviceInfo:
    device = ask(lib.blasgpu_get_device_info, index)
    return {
        "name": text(device.name),
        "memory_bytes": device.memory_bytes,
        "capability": (device.capability_major, device.capability_minor),
        "multiprocessors": device.multiprocessors,
    }


def _opencl_device_info(index: int) -> OpenClDeviceInfo:
    device = ask(lib.blasgpu_get_opencl_device_info, index)
    return {
        "name": text(device.name),
        "platform": text(device.platform),
        "kind": text(device.kind),
        "memory_bytes": device.memory_bytes,
        "has_double": bool(device.has_double),
    }


def info() -> Info:
    """Describes the library, the devices and this thread's settings.

    Returns a dict with these keys:
        version: The library's version.
        backend: What would serve a large call: "cuda", "opencl", "cpu" or "none".
        cpu_library: OpenBLAS's own description, or why it cannot be loaded.
        gpu_problem: Why CUDA has no usable GPU, or "".
        devices: A dict for each CUDA GPU: name, memory_bytes, capability and multiprocessors.
        opencl_problem: Why the opencl back end cannot run, or "".
        opencl_devices: A dict for each device of each OpenCL platform: name, platform, kind
            ("gpu", "cpu" or "other"), memory_bytes and has_double.
        settings: Each setting of `options`, as text.
        tuning: A dict about the file of `pyblasgpu tune`: its path, is_in_use, and the problem for
            which it is ignored, or "".
    """
    core, opencl = ask(lib.blasgpu_get_info, DEFAULT_CONTEXT), ask(lib.blasgpu_get_opencl_info)
    return {
        "version": VERSION,
        "backend": text(core.backend),
        "cpu_library": text(core.cpu_library),
        "gpu_problem": text(core.gpu_problem),
        "devices": [_device_info(index) for index in range(core.device_count)],
        "opencl_problem": text(opencl.problem),
        "opencl_devices": [_opencl_device_info(index) for index in range(opencl.device_count)],
        "settings": {name: get_setting(name) for name in SETTINGS},
        "tuning": tuning_info(),
    }


def why_no_backend(facts: Info) -> str:
    """For facts whose back end is "none"."""
    settings = facts["settings"]
    if settings["backend"] == "opencl":
        return facts["opencl_problem"] or f"there is no OpenCL device {settings['opencl_device']}"
    if settings["backend"] == "cuda" or (
        settings["backend"] == "auto" and not facts["gpu_problem"]
    ):
        return facts["gpu_problem"] or f"there is no usable GPU {settings['device']}"
    return facts["cpu_library"]
