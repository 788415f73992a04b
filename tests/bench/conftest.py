import json
import re
from types import SimpleNamespace

import pytest

from pyblasgpu import _cli
from pyblasgpu._bench import timing


@pytest.fixture
def bench(tmp_path, capsys, monkeypatch):
    """Runs the command in this process for one round, and checks its exit status."""
    monkeypatch.setattr(timing, "_SPIN_SECONDS", 0)  # no figure here has to be a fair one

    def bench(options, *more, status=0):
        path = tmp_path / "results.json"
        arguments = ["bench", "--rounds", "1", "--json", path, *options.split(), *more]
        actual = _cli.main(list(map(str, arguments)))
        table, log = capsys.readouterr()
        assert actual == status, table + log
        document = json.loads(path.read_text())
        return SimpleNamespace(
            path=path,
            table=table,
            log=log,
            peer=document["peer"]["name"],
            suites=document["suites"],
            rows=document["results"],
            by_case={row["case"]: row for row in document["results"]},
            left_out=re.findall(r".*(?:left out|cannot run|Skipped).*", table),
        )

    return bench
