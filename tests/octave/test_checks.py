"""Reports each check_* function in checks/ as a test, on each Octave and in each complex mode.

Octave starts once for each file and gateway.
"""

import functools
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
FOLDERS = [HERE / "checks", HERE / "support", HERE / "support" / "stand_ins"]
CHECKS = {
    path.stem: re.findall(r"^function (check_\w+)", path.read_text(), flags=re.MULTILINE)
    for path in sorted((HERE / "checks").glob("*.m"))
}
# A group whose name begins with one of these words runs on that gateway alone.
ONE_ROUTE = {"classdef": "classdef_gateway", "native": "gateway"}
ON_BOTH_ROUTES = [group for group in CHECKS if group.partition("_")[0] not in ONE_ROUTE]
# The kind of gateway changes only how arguments come in and results go out.
FIRST_TIER_IN_BOTH_MODES = [
    "array_checks",
    "complex_checks",
    "convention_checks",
    "division_checks",
    "level1_checks",
]


def case(group, *rest):
    in_one_mode = pytest.mark.second_tier(each_host="interleaved")
    return pytest.param(
        group, *rest, marks=[] if group in FIRST_TIER_IN_BOTH_MODES else in_one_mode
    )


def run_group(group, host, backend, **variables):
    result = host(
        f"run_checks({group}())", *FOLDERS, check=False, BLASGPU_BACKEND=backend, **variables
    )
    found = dict(re.findall(r"^verdict (\w+) (.*)$", result.stdout, flags=re.MULTILINE))
    silence = f"no verdict; Octave's status was {result.returncode}: {result.stderr}"
    return {name: found.get(name, silence) for name in CHECKS[group]}, result


@pytest.fixture(scope="session")
def verdicts(request):
    """Unless xdist fills the cores already, this runs the selected files two at a time."""
    if "PYTEST_XDIST_WORKER" in os.environ:
        return functools.cache(run_group)
    ours = [item for item in request.session.items if "verdicts" in item.fixturenames]
    selected = {(item.callspec.params["each_host"], item.callspec.params["group"]) for item in ours}

    @functools.cache
    def run_all(host, backend):
        groups = sorted(group for name, group in selected if name == host.name)
        run = functools.partial(run_group, host=host, backend=backend, OPENBLAS_NUM_THREADS=1)
        with ThreadPoolExecutor(2) as pool:
            return dict(zip(groups, pool.map(run, groups), strict=True))

    return lambda group, host, backend: run_all(host, backend)[group]


@pytest.mark.parametrize(
    ("group", "check"), [case(group, check) for group in ON_BOTH_ROUTES for check in CHECKS[group]]
)
def test_check(verdicts, each_host, backend, group, check):
    verdict = verdicts(group, each_host, backend)[0][check]
    assert verdict == "ok", verdict


@pytest.mark.parametrize("group", [case(group) for group in ON_BOTH_ROUTES])
def test_octave_exits_cleanly_and_quietly(verdicts, each_host, backend, group):
    result = verdicts(group, each_host, backend)[1]
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("group", sorted({*CHECKS} - {*ON_BOTH_ROUTES}))
def test_checks_of_one_route(request, octave, backend, group):
    folder = request.getfixturevalue(ONE_ROUTE[group.partition("_")[0]])

    def host(code, *folders, **options):
        return octave(code, folder, *folders, **options)

    found, result = run_group(group, host, backend)
    assert found == dict.fromkeys(found, "ok")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.second_tier
@pytest.mark.parametrize("group", [group for group in CHECKS if group.startswith("native_")])
def test_native_checks_on_octave_10(octave_10, octave_10_gateway, backend, group):
    def host(code, *folders, **options):
        return octave_10(code, octave_10_gateway("native"), *folders, **options)

    found, result = run_group(group, host, backend)
    assert found == dict.fromkeys(found, "ok")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.second_tier(group="product_checks")
@pytest.mark.parametrize("group", ["product_checks", "page_checks", "level3_checks"])
def test_level_3_on_opencl(octave, gateway, opencl, group):
    def host(code, *folders, **options):
        return octave(code, gateway, *folders, **options)

    found, result = run_group(group, host, opencl)
    if group == "level3_checks":
        assert "opencl, which serves only" in found.pop("check_omatcopy")
    assert found == dict.fromkeys(found, "ok")
    assert (result.returncode, result.stderr) == (0, "")


def test_triangular_solves_on_opencl(octave, gateway, opencl):
    code = r"""
        U = blasgpu.array([2 1; 0 4]); B = [4 5; 8 4];
        assert(gather(U \ B), [1 2; 2 1]); expect_served('dtrsm');
        assert(gather((B' / U')'), [1 2; 2 1]); expect_served('dtrsm');
    """
    octave(code, gateway, *FOLDERS, BLASGPU_BACKEND=opencl)


@pytest.mark.second_tier
def test_the_two_gateways_cover_both_modes(classdef_gateway, separate_complex_gateway):
    def is_interleaved(folder):
        binary = folder / "+blasgpu" / "+internal" / "gateway.mex"
        return b"__mx_has_interleaved_complex__" in binary.read_bytes()

    assert is_interleaved(classdef_gateway)
    assert not is_interleaved(separate_complex_gateway)
