"""Writes +blasgpu/Contents.m, which is what `help blasgpu` shows."""

import itertools
import textwrap

from routines.matlab_call import CALLS, Call

_BY_HAND = """\
BLASGPU An open BLAS for GPUs. Without a GPU, it runs on the CPU.

  Each function has its own help, with an example. In BLAS's names, s is
  single, d double, c complex single and z complex double.

Matrix products
  sgemm_cu dgemm_cu cgemm_cu zgemm_cu pagemtimes_cu

Solvers
  mldivide_cu pagemldivide_cu lu_cu chol_cu qr_cu inv_cu

Arrays that stay on the GPU
  blasgpu.array              Makes one. In Octave, so does gpuArray.
  blasgpu.capture            Records work on them, to replay it in one launch.
  blasgpu.synchronize        Waits for their queued work.
  blasgpu.memory_info        How much memory they take, and how much is left.
  blasgpu.release_workspace  Gives back the memory that is kept between calls.

Settings, and what ran
  blasgpu.options            Reads or changes the settings.
  blasgpu.info               The version, the devices and the back end.
  blasgpu.last_kernel        The back end and kernel of the last routine.
  blasgpu.last_fallback      The share of it that needed a slower method.
"""


def _heading(call: Call) -> str:
    if call.is_fused:
        return "An update of a vector, fused with a reduction of it"
    return {
        1: "Level 1: vectors",
        2: "Level 2: a matrix and vectors",
        3: "The rest of level 3: matrices",
    }[call.routine.family.level]


def files() -> dict[str, str]:
    lines = _BY_HAND.splitlines()
    for heading, calls in itertools.groupby(CALLS, _heading):
        names = " ".join(call.function for call in calls)
        lines += ["", heading, *(f"  {line}" for line in textwrap.wrap(names, 76))]
    return {"functions/+blasgpu/Contents.m": "".join(f"% {x}".rstrip() + "\n" for x in lines)}
