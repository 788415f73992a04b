"""A program that was built against an earlier release keeps running. abi.txt only ever grows."""

import pytest
from c import abi

from pyblasgpu._core.installation import NATIVE_DIR


def test_nothing_is_removed_or_changed(installation):
    assert sorted(abi.promised() - abi.of_installation(installation.prefix)) == []


def test_additions_are_recorded():
    new = sorted(abi.of_installation(NATIVE_DIR) - abi.promised())
    assert new == [], "once they are final, record them with `python tests/c/abi.py`"


def test_every_function_of_the_core_has_a_version():
    symbols = abi.exported(NATIVE_DIR / "lib" / "libblasgpu.so.1")
    assert len(symbols) > 200
    assert [symbol for symbol in symbols if "@BLASGPU_" not in symbol] == []


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("blasgpu_synchronize(", "blasgpu_wait(", ["function blasgpu_synchronize"]),
        ("*ctx, int device)", "*ctx, int64_t device)", ["function blasgpu_set_device"]),
        ("BLASGPU_TRANS = 112", "BLASGPU_TRANS = 115", ["constant BLASGPU_TRANS"]),
        ("(double done,", "(float done,", ["type blasgpu_progress_callback"]),
        ("int device_count;\n", "int x, device_count;", ["field blasgpu_info.device_count"]),
        ("int device_count;\n", "int device_count, x;", []),
        ("*ctx, int device)", "*context, int gpu)", []),
    ],
)
def test_the_listing_sees_each_kind_of_break(old, new, broken):
    header = abi.header_text(NATIVE_DIR / "include")
    assert header.count(old) == 1
    lost = abi.declared(header) - abi.declared(header.replace(old, new))
    assert [" ".join(line.split()[:2]).rstrip(":,") for line in lost] == broken
