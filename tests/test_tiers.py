"""Which tests each tier runs, and which skips it forbids."""

import re
import sys

import pytest
from c.installation import ROOT, execute

MARKED = """
import pytest

def test_plain(): pass

@pytest.mark.second_tier
def test_whole(): pass

@pytest.mark.second_tier(mode="b")
@pytest.mark.parametrize("mode", "ab")
def test_part(mode): pass

@pytest.mark.sampled
@pytest.mark.parametrize("n", range(8))
@pytest.mark.parametrize("backend", ["cpu", "cuda", "opencl"])
def test_many(backend, n): pass
"""


def outcomes(folder, source, *options):
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-p", "tiers", "-rA", *options, folder]
    variables = {"PYTHONPATH": ROOT / "tests", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}
    result = execute(*command, check=False, **variables)
    return result, set(re.findall(r"^PASSED \S*::test_(\S+)", result.stdout, flags=re.MULTILINE))


def test_the_first_tier_keeps_a_sample_and_all_that_is_for_the_gpu(tmp_path):
    sample = {f"many[{backend}-{n}]" for backend in ("cpu", "opencl") for n in (0, 7)}
    on_gpu = {f"many[cuda-{n}]" for n in range(8)}
    assert outcomes(tmp_path, MARKED, "--tier=first")[1] == {"plain", "part[a]", *sample, *on_gpu}


@pytest.mark.parametrize("options", [[], ["--tier=all"]], ids=str)
def test_otherwise_every_test_runs(tmp_path, options):
    assert len(outcomes(tmp_path, MARKED, *options)[1]) == 1 + 1 + 2 + 24


@pytest.mark.parametrize(
    ("code", "is_fair"),
    [
        ("def test_it(): pytest.skip('needs Julia')", False),
        ("pytest.importorskip('a_missing_module')", False),
        ("def test_it(): pytest.skip('needs 9 GB of free memory')", True),
        ("def test_it(): pytest.skip('needs a GPU: there is no driver')", True),
    ],
)
def test_a_missing_program_fails_only_when_all_tests_are_asked_for(tmp_path, code, is_fair):
    source = f"import pytest\n{code}"
    assert "1 skipped" in outcomes(tmp_path, source, "--tier=first")[0].stdout
    result, _ = outcomes(tmp_path, source, "--tier=all")
    assert (result.returncode == 0) == is_fair
    assert ("--tier=all may not skip this" in result.stdout) != is_fair
