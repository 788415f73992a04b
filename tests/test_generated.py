"""The routine table, and the files generated from it that are kept in the repository."""

import json
import sys

import pytest
from c.installation import ROOT, execute

from pyblasgpu._core.installation import NATIVE_DIR


def names(**families_by_letters):
    return [
        letter + family
        for letters, families in families_by_letters.items()
        for family in families.split()
        for letter in letters
    ]


REFERENCE = [
    *names(sdcz="rotg swap scal copy axpy", sd="rot rotm rotmg dot nrm2 asum", cz="dotu dotc"),
    *("csrot", "zdrot", "csscal", "zdscal", "sdsdot", "dsdot", "scnrm2", "dznrm2"),
    *("scasum", "dzasum", "isamax", "idamax", "icamax", "izamax"),
    *names(sdcz="gemv gbmv trmv tbmv tpmv trsv tbsv tpsv"),
    *names(sd="symv sbmv spmv ger syr spr syr2 spr2"),
    *names(cz="hemv hbmv hpmv geru gerc her hpr her2 hpr2"),
    *names(sdcz="gemm symm syrk syr2k trmm trsm", cz="hemm herk her2k"),
]
EXTENSIONS = names(sdcz="axpby gemmtr omatcopy", cz="syr spr spmv")


def python(*arguments):
    """Runs the generator in a process of its own, since tests/routines has the same name."""
    return execute(sys.executable, "-B", *arguments, PYTHONPATH=ROOT / "cuda_src").stdout


def evaluate(module, expression):
    script = f"import json; from {module} import *; print(json.dumps({expression}))"
    return json.loads(python("-c", script))


@pytest.mark.parametrize("module", evaluate("routines", "COMMITTED"))
def test_committed_files_are_up_to_date(module, tmp_path):
    python("-m", "routines", tmp_path, module)
    files = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    stale = [str(f) for f in files if (ROOT / f).read_bytes() != (tmp_path / f).read_bytes()]
    assert files
    assert not stale, "run `make generate`"


def test_the_table_has_reference_blas_and_the_extensions():
    rows = evaluate("routines.table", "[(r.name, r.family.in_reference) for r in ROUTINES]")
    assert len(REFERENCE) == 146
    assert sorted(name for name, in_reference in rows if in_reference) == sorted(REFERENCE)
    assert sorted(name for name, in_reference in rows if not in_reference) == sorted(EXTENSIONS)


def test_the_library_exports_every_routine():
    listing = execute("nm", "--dynamic", "--defined-only", NATIVE_DIR / "lib/libblasgpu.so.1")
    exported = {line.split()[-1].partition("@")[0] for line in listing.stdout.splitlines()}
    assert {f"blasgpu_{name}" for name in REFERENCE + EXTENSIONS} <= exported
