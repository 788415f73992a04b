"""What the drop-in library exports and needs."""

import re
import shutil

import pytest
from c.installation import execute
from compat.netlib import TESTERS, debian_folder

EXTENSIONS = [
    *(t + name for t in "sdcz" for name in ("axpby", "gemmtr", "gemmt", "omatcopy")),
    *(t + name for t in "cz" for name in ("syr", "spr", "spmv")),
]


def exports(path):
    listing = execute("nm", "--dynamic", "--defined-only", path).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def test_exports_are_those_of_the_reference_and_our_extensions(library, reference):
    """A name that it lacked would quietly come from the system's BLAS."""
    standard = exports(reference)
    assert len(standard) > 300
    extensions = {name for stem in EXTENSIONS for name in (f"{stem}_", f"cblas_{stem}")}
    assert exports(library) == standard | extensions


def test_it_needs_the_core_alone_and_finds_it_beside_itself(library):
    listing = execute("readelf", "--dynamic", library).stdout
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", listing))
    assert {name for name in needed if not re.match(r"lib[cm]\.|ld-linux", name)} == {
        "libblasgpu.so.1"
    }
    assert re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", listing) == ["$ORIGIN"]


@pytest.mark.parametrize("name", ["xblat1z", "xblat2z", "xblat3z"])
def test_an_openblas_with_the_standard_names_does_not_call_us_back(library, tmp_path, name):
    """A CMake-only build uses the system's OpenBLAS, whose names are the ones that we export."""
    system = debian_folder("libopenblas.so.0")
    if not system.exists():
        pytest.skip("needs the system's OpenBLAS (Debian: libopenblas-dev)")
    for path in (library, library.with_name("libblasgpu.so.1")):
        shutil.copy(path, tmp_path)
    (bundled,) = library.parent.glob("openblas/lib*openblas*.so")
    (tmp_path / "openblas").mkdir()
    (tmp_path / "openblas" / bundled.name).symlink_to(system)

    tester = TESTERS[name]
    _, usual_log = tester.run(tmp_path, "cpu", library)
    report, log = tester.run(tmp_path, "cpu", tmp_path / library.name)
    assert tester.faults(report, log, "cpu") == []
    assert log.count("\n") == usual_log.count("\n")
