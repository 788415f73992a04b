"""`pyblasgpu tune` from end to end."""

import json
import re

import pytest
from c.installation import NO_GPU
from python.helpers import assert_fails_in_one_line, output_of, run_command

from pyblasgpu import BlasGpuError, _cli, info, memory_info
from pyblasgpu._bench import multipliers
from pyblasgpu._cli.tune import kernels, shapes
from pyblasgpu._cli.tune.file import Trials, title
from pyblasgpu._cli.tune.variants import Variants


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        ([], NO_GPU, "nothing to tune without"),
        ([], {"BLASGPU_BACKEND": "cpu"}, "nothing to tune without a GPU"),
        ([], {"BLASGPU_BACKEND": "cuda", "CUDA_VISIBLE_DEVICES": ""}, "nothing to tune: "),
        (["--seconds", "nan"], {}, "--seconds is nan, but must be above 0"),
    ],
)
def test_it_says_why_it_cannot_run_and_writes_nothing(file, home, arguments, variables, cause):
    variables = {"BLASGPU_BACKEND": "auto"} | home | variables
    assert_fails_in_one_line(run_command("tune", *arguments, **variables), cause)
    assert not file.exists()


def test_a_short_run_writes_a_file_that_the_library_and_the_benchmark_use(gpu, file, home):
    file.write_text("damaged")
    process = run_command("tune", "--seconds", 3, **home, BLASGPU_BACKEND=gpu)
    assert f"is kept as {file}.bak" in output_of(process)
    assert f"Wrote {file} after" in process.stdout and "s of 3, kernels for s" in process.stderr
    assert "Warning" not in process.stderr
    device, text = info()["devices"][0], file.read_text()
    assert f"[device {device['name']}]" in text
    assert "[architecture {}.{}]".format(*device["capability"]) in text
    names = {"threads", "chunk", *(f"crossover {x}" for x in "sdcz")}
    names |= {f"kernels {x} {kind}" for x in "sdczh" for kind in shapes.KINDS}
    assert set(re.findall(r"(?m)^(\w[\w ]*) =", text)) == {"version", *names}

    # A short run confirms no weights, so here is one that loses.
    file.write_text(text + f"[device {device['name']}]\nkernels s large = fma 64x32: 0.000001")
    arguments = ["--suite", "tuned", "--type", "s", "--sizes", 64, 2048, "--rounds", 1, "--json"]
    report = json.loads(output_of(run_command("bench", *arguments, **home, BLASGPU_BACKEND=gpu)))
    assert report["info"]["tuning"]["is_in_use"]
    assert report["results"][-1]["case"] == "s 2048"
    assert report["results"][-1]["kernel"].startswith("cuda sgemm fma 64x32")


def test_a_wrong_result_stops_it_and_the_earlier_file_stays(gpu, file, monkeypatch, capsys):
    bind = multipliers.BlasGpu._bind

    def bind_short(self, product, *operands):
        return bind(self, product._replace(k=product.k - 1), *operands)

    monkeypatch.setattr(multipliers.BlasGpu, "_bind", bind_short)
    file.write_text("version = 1")
    assert _cli.main(["tune", "--seconds", "0.1", "--out", str(file)]) == 1
    assert re.search(r'"cuda hgemm .*" gave a wrong result for h ', capsys.readouterr().err)
    assert file.read_text() == "version = 1"


@pytest.fixture
def trials(gpu):
    with Trials(title("device", info()["devices"][0]["name"])) as files:
        yield files


@pytest.mark.parametrize("type_name", shapes.TYPES)
def test_every_kernel_is_checked(trials, type_name):
    largest = shapes.largest_product(type_name, memory_info().free_bytes)
    variants = Variants(trials, largest)
    listed = set()
    for kind in kernels.KINDS:
        for _, draw in zip(
            range(6 if kind == "batch" else 1), shapes.draws(kind, largest), strict=False
        ):
            listed.update(*draw.contests)
            assert min(variants.time(draw).seconds.values()) > 0
    assert variants.checked == listed and len(listed) >= 2


def test_a_kernel_that_writes_nothing_does_not_pass_on_an_earlier_result(trials, monkeypatch):
    largest = shapes.largest_product("s", 2**28)
    variants = Variants(trials, largest)
    draw = next(shapes.draws("small", largest))
    variants.time(draw)
    bind = multipliers.BlasGpu._bind

    def bind_elsewhere(self, product, a, b, c):
        return bind(self, product, a, b, elsewhere.pointer)

    elsewhere = multipliers.DeviceMemory(2**25)
    monkeypatch.setattr(multipliers.BlasGpu, "_bind", bind_elsewhere)
    with pytest.raises(BlasGpuError, match="scaled error of inf"):
        variants.time(draw)
