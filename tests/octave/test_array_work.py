"""The work that an expression gives the core, by its log. A check of values is a reduction."""

import re

SETUP = "A = gpuArray(ones(30)); x = gpuArray(rand(30, 1)); [~, order] = sort(x); k = x > 0.5;"
# Each expression, in turn, with the core's verbs that it runs.
WORK = {
    "A(2, :) = 0": ["map"],
    "A(k, :) = 0": ["map"],
    "A(:, 3) = x": ["map"],
    "B = A; A(1) = 2": ["map", "map"],
    "y = A(2:2:end, 5)": ["map"],
    "y = reshape(A, 9, [])(:)": [],
    "y = x(order)": ["map", "take"],
    "y = sqrt(sum(x.^2, 2))": ["map", "reduce", "map"],
    "y = log(max(x, 1e-9)) > 0 & k": ["map", "map", "map", "map"],
    "y = sqrt(x)": ["reduce", "map"],
    "y = log(x)": ["map"],
}


def test_no_copy_or_check_is_made_that_can_be_spared(octave, gateway, backend):
    code = SETUP + "".join(f'fputs(stderr, "next\\n"); {expression};' for expression in WORK)
    log = octave(code, gateway, BLASGPU_BACKEND=backend, BLASGPU_LOG=1).stderr
    found = [re.findall(r"^blasgpu_(\w+)", part, re.MULTILINE) for part in log.split("next\n")[1:]]
    assert dict(zip(WORK, found, strict=True)) == WORK
