"""The BLASGPU_* variables, each tried in a fresh process."""

import re

import pytest

DEFAULTS = {
    "backend": "auto",
    "accuracy": "standard",
    "kernels": "auto",
    "memory_limit": "none",
    "log": "0",
    "device": "auto",
    "threads": "auto",
}
INVALID_ARGUMENT = "1"
BACKEND_UNAVAILABLE = "4"


def variable(setting):
    return f"BLASGPU_{setting.upper()}"


def words(text):
    return set(re.findall(r"\w+", text))


@pytest.mark.parametrize("value", [None, "", "  "])
def test_unset_and_empty_variables_give_the_defaults(packaged, value):
    variables = {} if value is None else {variable(setting): value for setting in DEFAULTS}
    assert packaged.probe(**variables) == DEFAULTS | {
        "result": "42",
        "kernel": "cpu sgemm openblas",
        "status": "0",
        "stderr": "",
    }


@pytest.mark.parametrize(
    ("setting", "written", "read"),
    [
        ("backend", " CpU\t", "cpu"),
        ("accuracy", "STRICT ", "strict"),
        ("accuracy", "fast", "fast"),
        ("kernels", " Portable", "portable"),
        ("memory_limit", " 12345 ", "12345"),
        ("memory_limit", "2GB", str(2 * 2**30)),
        ("memory_limit", '"2 GiB"\r', str(2 * 2**30)),
        ("memory_limit", "1.5G", str(3 * 2**29)),
        ("memory_limit", ".25 Mi", str(2**18)),
        ("memory_limit", "0.1k", "102"),
        ("memory_limit", "2e9", "2000000000"),
        ("memory_limit", "512 bytes", "512"),
        ("memory_limit", f"{2**63 + 1}B", str(2**63 + 1)),
        ("memory_limit", "Unlimited", "none"),
        *[("log", word, "1") for word in (" 1 ", "true", "On", "YES\r")],
        *[("log", word, "0") for word in ("False", "OFF", "'no'", '""')],
        ("backend", "' cpu '", "cpu"),
        ("threads", '"4"\r', "4"),
        ("device", "AUTO", "auto"),
        ("threads", " 4", "4"),
    ],
)
def test_values_are_read_as_people_type_them(packaged, setting, written, read):
    report = packaged.probe(**{variable(setting): written})
    assert {name: report.get(name) for name in DEFAULTS} == DEFAULTS | {setting: read}


@pytest.mark.parametrize(
    ("setting", "valid"),
    [
        ("backend", {"auto", "cuda", "opencl", "cpu"}),
        ("accuracy", {"standard", "strict", "fast"}),
        ("kernels", {"auto", "portable", "sm80", "sm86"}),
        ("memory_limit", {"none", "bytes"}),
        ("log", {"0", "1"}),
        ("device", {"auto"}),
        ("opencl_device", {"auto", "index"}),
        ("threads", {"auto", "number"}),
    ],
)
def test_an_unknown_value_is_an_error_that_lists_the_valid_ones(packaged, setting, valid):
    report = packaged.probe(**{variable(setting): "banana"})
    assert report["status"] == INVALID_ARGUMENT
    assert words(report["error"]) >= {variable(setting), "banana", *valid}
    assert (report["result"], report["kernel"], report["stderr"]) == ("0", "", "")


@pytest.mark.parametrize(
    "size", ["1,5G", "1.5", "G", "2 G B", "2Gbit", "2ib", "-1G", "0x10", "1e30", "nan", '"2G']
)
def test_a_doubtful_size_is_refused(packaged, size):
    report = packaged.probe(BLASGPU_MEMORY_LIMIT=size)
    assert report["status"] == INVALID_ARGUMENT
    assert f'BLASGPU_MEMORY_LIMIT is "{size}", but must be' in report["error"]


@pytest.mark.parametrize("name", ["cuda", "opencl"])
def test_a_named_backend_never_falls_back(packaged, name):
    report = packaged.probe(BLASGPU_BACKEND=name, BLASGPU_OPENCL_DEVICE=999)
    assert report["status"] == BACKEND_UNAVAILABLE
    assert name in words(report["error"])
    assert report["result"] == "0"


def test_log_prints_one_line_per_call(packaged):
    report = packaged.probe(BLASGPU_LOG="1")
    first, second = report["stderr"].splitlines()
    assert first == second
    routine_and_sizes, kernel, _ = first.partition(report["kernel"])
    assert kernel == "cpu sgemm openblas"
    assert re.search(r"sgemm\b.*\b3\b.*\b5\b.*\b7\b", routine_and_sizes), first


@pytest.mark.parametrize(("text", "is_in_use"), [("version = 1", True), ("version = 9", False)])
def test_a_tuning_file_is_read_and_fails_no_call(packaged, tmp_path, text, is_in_use):
    (file := tmp_path / "Tuned.ini").write_text(text)
    report = packaged.probe(BLASGPU_TUNING=f'"{file}"\r')
    assert (report["status"], report["result"], report["stderr"]) == ("0", "42", "")
    assert report.get("tuned_by") == (str(file) if is_in_use else None)
    assert ("its version is 9" in report.get("warning", "")) != is_in_use
