"""Every routine of the C interface has a function, and an oracle in checks/."""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[1] / "cuda_src" / "include" / "blasgpu_routines.h"
# An _ex routine needs no function of its own: the plain one takes a blasgpu.array as its scalar.
ROUTINES = {*re.findall(r"blasgpu_status blasgpu_(\w+)(?<!_ex)\(", HEADER.read_text())}
ROUTINES |= {letter + "gemm" for letter in "sdcz"}
SOLVERS = ["mldivide", "pagemldivide", "lu", "chol", "qr", "inv"]


def test_the_folder_holds_a_function_for_each_routine(gateway):
    functions = {f"{name}_cu.m" for name in (*ROUTINES, *SOLVERS, "pagemtimes")}
    assert {path.name for path in gateway.iterdir()} == {
        "+blasgpu",
        "PKG_ADD",
        "PKG_DEL",
        *functions,
    }


def test_each_routine_meets_an_oracle():
    files = [*HERE.glob("checks/level*_checks.m"), HERE / "checks" / "fused_checks.m"]
    code = "".join(path.read_text() for path in files)
    checked = re.compile("|".join(re.findall(r"routines_like\('(.*?)'\)", code)))
    assert {name for name in ROUTINES if not checked.fullmatch(name)} == set()
