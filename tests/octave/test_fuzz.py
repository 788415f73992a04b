"""Odd types and shapes at every entry point. fuzz/fuzz.m says what each call must keep to.

BLASGPU_TEST_SCALE multiplies the number of calls, and BLASGPU_TEST_SEED draws other ones.
"""

import re
from pathlib import Path

from routines.drawing import SCALE, SEED

HERE = Path(__file__).resolve().parent
FOLDERS = [HERE / "fuzz", HERE / "support", HERE / "support" / "stand_ins"]
CALLS = round(1500 * SCALE)
# Octave prints this for norm(NaN(4)), on a host array too.
HOSTS_COMPLAINT = re.compile(r"[SD]LASCL: parameter number 4 is invalid\n")


def test_odd_calls_end_in_a_result_or_a_clear_error(each_host, backend):
    code = f"""
        makeinfo_program('true');  % Octave formats its usage errors with it, or warns without it
        fuzz({CALLS}, {SEED}); sgemm_cu(0, 0, 1, 0, 2, 3); disp(blasgpu.last_kernel());
    """
    result = each_host(code, *FOLDERS, timeout=120 + CALLS / 20, BLASGPU_BACKEND=backend)
    *faults, counts, kernel = result.stdout.splitlines()
    assert (faults, HOSTS_COMPLAINT.sub("", result.stderr)) == ([], "")
    successes = int(re.fullmatch(rf"calls {CALLS} successes (\d+)", counts)[1])
    assert 0.3 * CALLS < successes < 0.8 * CALLS
    assert kernel.startswith(f"{backend} sgemm")
