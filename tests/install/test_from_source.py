"""Installs from the source archive, from git and with CUDA 12, as pip does for a user."""

import pytest
from c.test_code_for_gpus import GENERATIONS, assert_has_machine_code
from install.environment import Environment, build
from python.helpers import ROOT

pytestmark = [
    pytest.mark.second_tier,
    pytest.mark.skipif(
        "config.getoption('tier') != 'all'", reason="compiles everything: --tier=all"
    ),
]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return build("sdist", tmp_path_factory.mktemp("archive"))


@pytest.fixture(scope="module")
def from_archive(archive, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("from_archive"), archive)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("from_git"), f"git+{ROOT.as_uri()}")


@pytest.fixture(scope="module")
def with_cuda_12(archive, tmp_path_factory):
    nvcc = ROOT / ".venv" / "cuda12" / "bin" / "nvcc"
    assert nvcc.exists(), "run scripts/install-from-conda cuda12"
    # That compiler warns that the next one drops the oldest GPUs.
    variables = {"BLASGPU_NVCC": str(nvcc), "BLASGPU_WERROR": "OFF"}
    return Environment(tmp_path_factory.mktemp("with_cuda_12"), archive, **variables)


@pytest.mark.parametrize("route", ["from_archive", "from_git", "with_cuda_12"])
def test_it_serves_each_language(request, route, backend):
    installed = request.getfixturevalue(route)
    installed.check_dependencies()
    installed.check_python(backend)
    installed.check_c()
    installed.check_main_job(backend)


def test_cuda_12_adds_code_for_pascal_and_volta(with_cuda_12, tmp_path):
    assert_has_machine_code(with_cuda_12.library(), (60, 70, *GENERATIONS), tmp_path)
