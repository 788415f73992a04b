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
        ("log", " 1 ", "1"),
        ("device", "AUTO", "auto"),
        ("threads", " 4", "4"),
    ],
)
def test_values_ignore_case_and_spaces(packaged, setting, written, read):
    report = packaged.probe(**{variable(setting): written})
    assert {name: report.get(name) for name in DEFAULTS} == DEFAULTS | {setting: read}


@pytest.mark.parametrize(
    ("setting", "valid"),
    [
        ("backend", {"auto", "cuda", "opencl", "cpu"}),
        ("accuracy", {"standard", "strict", "fast"}),
        ("kernels", {"auto", "portable"}),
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
    report = packaged.probe(BLASGPU_TUNING=file)
    assert (report["status"], report["result"], report["stderr"]) == ("0", "42", "")
    assert report.get("tuned_by") == (str(file) if is_in_use else None)
    assert ("its version is 9" in report.get("warning", "")) != is_in_use
