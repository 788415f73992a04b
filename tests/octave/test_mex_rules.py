"""The gateway keeps to what MathWorks documents, as far as that shows without MATLAB."""

import re
import subprocess
from pathlib import Path

import pytest

SUPPORT = Path(__file__).resolve().parent / "support"
# From MathWorks' C Matrix API and C MEX API.
DOCUMENTED = re.compile(
    r"""
      mex(AtExit|CallMATLAB|CallMATLABWithTrap|ErrMsgIdAndTxt|Lock)
    | mx(Malloc|Calloc|Free|DestroyArray|DuplicateArray|ArrayToString)
    | mxCreate(CellMatrix|DoubleMatrix|DoubleScalar|LogicalScalar|NumericMatrix|String)
    | mxCreate(LogicalArray|StructMatrix|UninitNumericArray|LogicalArray)
    | mxGet(Chars|ClassID|ClassName|Dimensions|ElementSize|FieldByNumber|Logicals|M|Property)
    | mxGet(NumberOfDimensions|NumberOfElements|Scalar|String)
    | mxIs(Char|Class|Complex|Double|Empty|Logical|NaN|Numeric|Single|Sparse|Uint64)
    | mxSet(Cell|Field|FieldByNumber)
    """,
    flags=re.VERBOSE,
)
ACCESSORS = {
    "interleaved": re.compile(r"mxGet((Complex)?(Double|Single)|(Int|Uint)(8|16|32|64))s"),
    "separate": re.compile(r"mxGet(Imag)?Data"),
}
STANDARD_C = re.compile(
    r"abort|[cm]alloc|realloc|free|mem(cmp|cpy|move|set)|str(n?cmp|cspn|len)|v?sn?printf|time|clock"
    r"|strtod|strstr|fmax|frexp|scalbln|_setjmp|longjmp"
)
COMPILERS_OWN = re.compile(r"_ITM_\w+|_Unwind_\w+|__(cxa_finalize|gmon_start__|stack_chk_fail)")


def imports(binary):
    listing = subprocess.check_output(["nm", "-D", "--undefined-only", binary], text=True)
    names = (line.split()[-1].partition("@")[0] for line in listing.splitlines())
    return {re.sub(r"^__(\w+)_chk$|(\w+)_interleaved$", r"\1\2", name) for name in names}


@pytest.fixture(
    scope="module", params=["interleaved", pytest.param("separate", marks=pytest.mark.second_tier)]
)
def as_for_matlab(request, mex_command, tmp_path_factory):
    """The complex mode, and a build for Octave that takes the branches meant for MATLAB."""
    folder = tmp_path_factory.mktemp("as_for_matlab")
    header = folder / "not_octave.h"
    header.write_text('#include "mex.h"\n#undef HAVE_OCTAVE\n')
    arguments = [
        "--out",
        folder,
        "--for",
        "octave",
        "--value",
        "classdef",
        "--complex",
        request.param,
    ]
    result = mex_command(*arguments, CFLAGS=f"-O0 -pedantic -Wall -Werror -include {header}")
    assert result.returncode == 0, result.stderr
    return request.param, folder


def test_it_calls_only_the_documented_interface_standard_c_and_the_core(as_for_matlab):
    storage, folder = as_for_matlab
    names = imports(folder / "+blasgpu" / "+internal" / "gateway.mex")
    assert {"mexLock", "malloc", "blasgpu_matmul"} < names
    allowed = [
        DOCUMENTED,
        ACCESSORS[storage],
        STANDARD_C,
        COMPILERS_OWN,
        re.compile(r"blasgpu_\w+"),
    ]
    assert {name for name in names if not any(kind.fullmatch(name) for kind in allowed)} == set()
    # With no callback, none of the core's threads can reach the MEX interface.
    assert not any("progress" in name for name in names)


def test_matlabs_branches_give_results_and_errors(octave, as_for_matlab):
    # Complex results are left out, because Octave 7 needs its own branch for them.
    code = """
        assert(dgemm_cu(0, 1, 2, 0, int8([1 2]), [true false]), 2);
        assert(dznrm2_cu([3i 4]), 5); assert(gather(blasgpu.array([1 2]) * [3; 4]), 11);
        expect_error('blasgpu:type', 'x (argument 1) must be a numeric', @() dnrm2_cu({}));
        [~, ~, p] = lu_cu([1 2; 3 4], 'vector'); assert(p, [2 1]);
        assert(qr_cu([3; 4]), [-5; 0], 1e-14); assert(qr_cu([3; 4], 'econ'), -5, 1e-14);
        assert(mldivide_cu([1 2], 5), [1 2] \\ 5);
        expect_error('MATLAB:posdef', 'positive definite', @() chol_cu(-1));
        [x, id] = outcome_of(1, @mldivide_cu, [1 2^-70; 1 0], [1; 0]);
        assert(id, 'MATLAB:nearlySingularMatrix'); assert(x, {[0; 2^70]});
        [x, id] = outcome_of(1, @pagemldivide_cu, cat(3, eye(2), ones(2)), [1; 2]);
        assert(id, 'MATLAB:singularMatrix'); assert(x, {cat(3, [1; 2], [-Inf; Inf])});
    """
    octave(code, as_for_matlab[1], SUPPORT, BLASGPU_BACKEND="cpu")


def test_a_call_may_interrupt_the_making_of_results(octave, classdef_gateway, backend, tmp_path):
    # In MATLAB, a timer's callback can run between the lines of blasgpu.array's constructor.
    (tmp_path / "onCleanup.m").write_text("""
        function owner = onCleanup(action)
            for i = 1:4
                blasgpu.internal.gateway('blasgpu.array', NaN(1, 100));
            end
            owner = action;
        end
    """)
    code = """
        warning('off', 'Octave:shadowed-function'); addpath(getenv('FOLDER'));
        [x, y] = dswap_cu(blasgpu.array(1:100), 101:200);
        assert([gather(x), gather(y)], [101:200, 1:100]);
        assert(allocated_bytes() >= 14 * 800);
    """
    octave(code, classdef_gateway, SUPPORT, BLASGPU_BACKEND=backend, FOLDER=tmp_path)
