"""The package's imports point downwards, and form no cycle. Those inside functions count too."""

import ast
import graphlib

import pytest
from python.helpers import ROOT

# From the bottom. Each may import itself and those before it. "" is the package's own __init__.
LAYERS = [
    "_core",
    "_interop",
    "_array",
    "_functions",
    "blas",
    "linalg",
    "random",
    "",
    "dask",
    "_bench",
    "_cli",
    "__main__",
]


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


SOURCES = {
    name_of(path): path.read_text()
    for path in (ROOT / "pyblasgpu").rglob("*.py")
    if "_native" not in path.parts
}


def imports_of(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in SOURCES)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                if node.module in SOURCES:
                    yield inner if inner in SOURCES else node.module


def floor_of(module):
    return LAYERS.index([*module.split("."), ""][1])


def check(sources):
    graph = {name: set(imports_of(source)) for name, source in sources.items()}
    upwards = [(x, y) for x, targets in graph.items() for y in targets if floor_of(y) > floor_of(x)]
    assert not upwards
    graphlib.TopologicalSorter(graph).prepare()


def test_imports_point_downwards_with_no_cycle():
    check(SOURCES)


@pytest.mark.parametrize(
    ("target", "error"), [("blas._flags", AssertionError), ("_core.memory", graphlib.CycleError)]
)
def test_a_wrong_import_in_a_function_is_found(target, error):
    with pytest.raises(error):
        check(SOURCES | {"pyblasgpu._core.strides": f"def f():\n import pyblasgpu.{target}"})
