"""The gateway's includes point downwards, and no files include one another in a circle."""

import graphlib
import re
from pathlib import Path

import pytest

SOURCES = Path(__file__).resolve().parents[2] / "mex" / "src"
# From the bottom up. A file may include its own layer, and those below.
LAYERS = ["runtime", "array", "blas", "solvers", "gateway", "octave"]
OUTSIDE = {"mex", "blasgpu", "command_tables"}


def read_includes():
    """What each file includes, where a header and its source count as one."""
    graph = {}
    for path in SOURCES.rglob("*.[ch]*"):
        name = path.relative_to(SOURCES).with_suffix("").as_posix()
        included = set(
            re.findall(r'^#\s*include "(.+)\.h(?:pp)?"', path.read_text(), flags=re.MULTILINE)
        )
        graph.setdefault(name, set()).update(included - OUTSIDE - {name})
    return graph


def upward_includes(graph):
    def height(name):
        return LAYERS.index(name.partition("/")[0])

    return [(name, used) for name in graph for used in graph[name] if height(used) > height(name)]


def test_includes_point_downwards():
    graph = read_includes()
    assert {name.partition("/")[0] for name in graph} == set(LAYERS)
    assert upward_includes(graph) == []
    assert upward_includes({"runtime/call": {"array/capture"}}) != []


def test_no_files_form_a_cycle():
    graph = read_includes()
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)
    graph["runtime/call"].add("runtime/views")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(graph).prepare()


def test_no_two_sources_share_a_name():
    # A MEX compiler may name each object file after its source, all in one folder.
    names = [path.name for path in SOURCES.rglob("*.c")]
    assert len(names) == len(set(names))
