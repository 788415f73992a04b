import pytest

from pyblasgpu._core.warning import drop_tuning_warning


@pytest.fixture
def home(tmp_path):
    """The variables of a user whose tuning file is `file`."""
    return {"XDG_CONFIG_HOME": str(tmp_path)}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "blasgpu").mkdir()
    yield tmp_path / "blasgpu" / "tuning.ini"
    drop_tuning_warning()
