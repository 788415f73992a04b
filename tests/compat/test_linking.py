"""What the drop-in library exports and needs."""

import re
import shutil

import pytest
from c.installation import CC, execute
from compat.netlib import TESTERS, debian_folder
from compat.preloading import LAPACK

EXTENSIONS = [
    *(t + name for t in "sdcz" for name in ("axpby", "gemmtr", "gemmt", "omatcopy")),
    *(t + name for t in "cz" for name in ("syr", "spr", "spmv")),
]
PRODUCT = re.compile(r"(cblas_)?[sdcz](gemm(tr?)?|(sy|he|tr)mm|trsm|(sy|he)r2?k)_?")
DECORATIONS = "{}", "{}64_", "scipy_{}", "scipy_{}64_"
OTHERS = {"BLASGPU_LAPACK", "blasgpu_compat_marker", "dlclose", "dlsym", "__asan_default_options"}


def exports(path):
    listing = execute("nm", "--dynamic", "--defined-only", path).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def test_exports_are_those_of_the_reference_and_our_extensions(library, reference):
    """A name that it lacked would quietly come from the system's BLAS."""
    standard = exports(reference)
    assert len(standard) > 300
    names = standard | {name for stem in EXTENSIONS for name in (f"{stem}_", f"cblas_{stem}")}
    products = set(filter(PRODUCT.fullmatch, names))
    assert len(products) == 2 * (30 + 8)
    lapack = {f"{name}_" for name in LAPACK}
    names |= {form.format(name) for form in DECORATIONS for name in products}
    # With one @, it is no default version.
    names |= {f"{form.format(name)}@BLASGPU_LAPACK" for form in DECORATIONS for name in lapack}
    # tests/cublas has the rest.
    assert {x for x in exports(library) - OTHERS if not re.search("(?i)cublas", x)} == names


def test_neither_the_linker_nor_dlsym_takes_it_for_a_lapack(library, compat, tmp_path):
    (tmp_path / "main.c").write_text("void dgetrf_(void);\nint main(void) { dgetrf_(); }\n")
    linked = execute(*CC, tmp_path / "main.c", library, "-o", tmp_path / "main", check=False)
    assert linked.returncode != 0 and "dgetrf_" in linked.stderr
    assert hasattr(compat, "dgemm_") and not hasattr(compat, "dgetrf_")


def test_it_brings_no_library_and_no_executable_stack_into_a_process(library):
    listing = execute("readelf", "--dynamic", "--program-headers", "--wide", library).stdout
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    assert [name for name in needed if not re.match(r"lib(c|dl|pthread)\.|ld-linux", name)] == []
    assert re.search(r"GNU_STACK.* RW ", listing)


@pytest.mark.second_tier(name="xblat3z")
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
