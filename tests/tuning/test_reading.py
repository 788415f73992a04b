"""How the core finds and reads a tuning file. tests/pipeline has what each choice changes."""

import codecs
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from python.helpers import assert_product, factors, output_of, run_command, run_python

from pyblasgpu import asarray, last_kernel, matmul, options
from pyblasgpu._core.info import info, tuning_info

SOUND = Path(__file__).with_name("version_1.ini").read_text()
EDITS = {
    "none": lambda text: text.encode(),
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + f"{text}# \u0a0d é".encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "upper-case": lambda text: text.upper().encode(),
    "spaces": lambda text: re.sub(r"([][=:,\n ]|(?<=\d)x)", r" \t\1  ", text).encode(),
    "no-spaces": lambda text: re.sub(r" *([=:,]) *", r"\1", text).strip().encode(),
    "comments": lambda text: text.replace("\n", " # [why] = naïve\n\n").encode(),
}


def state_with(file, data):
    file.write_bytes(data)
    with options(tuning=file):
        return tuning_info()


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edited_file_still_reads(file, edit):
    assert state_with(file, edit(SOUND)) == {"path": str(file), "is_in_use": True, "problem": ""}
    # Its last line is read, and not passed over.
    assert "crossover is" in state_with(file, edit(SOUND.replace("1500", "soon")))["problem"]


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edited_file_still_chooses_the_kernel(gpu, file, edit):
    name = info()["devices"][0]["name"]
    file.write_bytes(edit(f"version = 1\n[device {name}]\nkernels s large = fma 64x32: 0.000001\n"))
    a, b = factors(2048, 2050, 300)
    with options(tuning=file):
        for operands in ((a, b), (asarray(a), asarray(b))):
            assert_product(asarray(matmul(*operands)).get(), a, b)
            assert last_kernel().startswith("cuda sgemm fma 64x32")
    matmul(asarray(a), asarray(b))
    assert "64x32" not in last_kernel()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (SOUND, "", 'it has no line "version = 1"'),
        (SOUND, "\x00\x01\xfe", r'in line 1, "\x00\x01\xc3\xbe" must be "version = 1"'),
        ("version = 1\n", "", 'in line 3, "[device simulated]" must be "version = 1"'),
        ("version = 1", "version = 2\n?", "from a newer blasgpu: its version is 2, and this one"),
        ("version = 1", "version = one", 'line 2, "version = one" must be "version = 1"'),
        ("[device simulated]", "", 'line 5, "threads = 3" must follow a [section]'),
        ("[device simulated]", "[device simulated", "line 4, " + '"[device simulated" must be'),
        ("[architecture 9.0]", "[gpu 0]", '"[gpu 0]" must be [device NAME], [architecture 9.0]'),
        ("threads = 3", "threads", 'line 5, "threads" must be a [section], or NAME = VALUE'),
        ("threads = 3", "threads = 0", 'threads is "0", but must be default or a whole number'),
        ("threads = 3", "thread = 3", '"thread" must be threads, chunk, crossover TYPE or'),
        ("64K", "100K", 'chunk is "100k", but must be default, or a power of two from 64K to 2M'),
        ("64K", "4M", 'chunk is "4m"'),
        ("crossover z", "crossover q", 'the type is "q", but must be one of s, d, c, z, h'),
        ("= 1000", "= -1", 'line 10, crossover is "-1", but must be default, never or a whole'),
        ("s thin", "s huge", 'the kind of shape is "huge", but must be one of batch, deep,'),
        ("fma 64x32: 0.8", "fma 64x64: 0.8", 'type d has no kernel called "fma 64x64"'),
        *(
            ("0.8", weight, "must be a kernel, a colon, and a weight")
            for weight in ("0", "nan", "1x", "")
        ),
    ],
)
def test_a_damaged_or_newer_file_is_ignored_for_a_named_cause(file, old, new, cause):
    state = state_with(file, SOUND.replace(old, new).replace("\n", "\r\n").encode())
    assert not state["is_in_use"]
    assert state["problem"].startswith(f"the tuning file {file} is ignored, and the defaults")
    assert cause in state["problem"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (Path.mkdir, "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.write_text(SOUND + "#" * 2**20), "more than 1048576 bytes"),
    ],
    ids=["missing", "folder", "pipe", "huge"],
)
def test_a_named_file_that_cannot_be_read_is_ignored(file, make, cause):
    make(file)
    with options(tuning=str(file)):
        assert cause in tuning_info()["problem"]


def test_a_path_keeps_its_case_and_bytes_and_the_words_need_none(file):
    odd = file.with_name(os.fsdecode(b"Tun\xe9d File"))
    odd.write_text(SOUND)
    with options(tuning=f" {odd} "):
        with options(tuning=" NONE"):
            assert tuning_info() == {"path": "", "is_in_use": False, "problem": ""}
        assert tuning_info() == {"path": str(odd), "is_in_use": True, "problem": ""}


def test_the_file_is_in_the_users_configuration_folder(file, home, tmp_path):
    def state(**variables):
        return json.loads(output_of(run_command("info", "--json", **variables)))["tuning"]

    assert state(**home) == {"path": str(file), "is_in_use": False, "problem": ""}
    file.write_text(SOUND)
    assert f"tuning        {file}\n" in output_of(run_command("info", **home))
    assert state(**home, BLASGPU_TUNING="none")["path"] == ""
    usual = tmp_path / ".config" / "blasgpu" / "tuning.ini"
    assert state(XDG_CONFIG_HOME="relative", HOME=str(tmp_path))["path"] == str(usual)


@pytest.mark.parametrize("first", ["matmul(a, a)", "asarray(a)", "blas.sgemm(1, a, a)"])
def test_python_warns_once_and_computes(backend, file, home, first):
    file.write_text("version = 7")
    script = f"""
import sys, threading, warnings, numpy as np
from pyblasgpu import *
warnings.simplefilter("always")
a = np.ones((40, 40), np.float32)
{first}
print("", end="then ", file=sys.stderr)
other = threading.Thread(target=matmul, args=(a, a)); other.start(); other.join()
print(matmul(a, a).min(), last_kernel().split()[0])
"""
    process = run_python("-c", script, **home, BLASGPU_BACKEND=backend)
    assert output_of(process) == f"40.0 {backend}\n"
    assert process.stderr.count("RuntimeWarning") == 1 and process.stderr.endswith("then ")
    assert f"{file} is ignored" in process.stderr and "version is 7" in process.stderr


def test_a_sound_file_changes_no_result_without_its_gpu(backend, file):
    a, b = factors(300, 301, 302)
    file.write_text(SOUND)
    usual = matmul(a, b)
    with options(tuning=file):
        assert np.array_equal(matmul(a, b), usual) and last_kernel().startswith(backend)
