"""One call of a routine through the C interface."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .catalog import FLAGS, Routine
from .operand import Operand, Pool
from .storage import Vector, storages, structured_operand


@dataclass
class Case:
    routine: Routine
    args: dict  # flags as letters, sizes and scalars
    values: dict = field(default_factory=dict)  # whole matrices; unreferenced parts do not count
    spacing: dict = field(default_factory=dict)  # see `storages`
    locations: dict = field(default_factory=dict)  # of all that goes by pointer; default: host
    shifts: dict = field(default_factory=dict)  # see Operand
    options: dict = field(default_factory=dict)
    data: str = "given"  # how the values were drawn

    @cached_property
    def storages(self):
        return storages(self.routine, self.args, self.spacing)

    @property
    def pointers(self):
        return [*self.storages, *filter(self.routine.takes_pointer, self.routine.scalars)]

    @property
    def has_no_product(self):
        return self.args.get("alpha") == 0 or (self.routine.level == 3 and self.args.get("k") == 0)

    @property
    def returns_at_once(self):
        """Whether reference BLAS leaves every output as it is. Of a fused routine, y alone."""
        routine, args = self.routine, self.args
        if routine.kind == "reduction":
            return False
        if any(args[name] <= 0 for name in routine.sizes if not name.startswith("k")):
            return True
        if routine.family == "scal":
            return self.storages["x"].stride <= 0 or args["alpha"] == 1
        if routine.family == "rotm":
            return self.values["param"][0] == -2
        keeps_output = routine.family == "axpy" or (routine.kind, routine.level) == ("update", 2)
        return self.has_no_product and (keeps_output or args.get("beta") == 1)

    @property
    def written(self):
        if self.returns_at_once:
            return ["result"] if self.routine.is_fused else []
        return self.routine.outputs

    def reads(self, name):
        family = self.routine.family
        if name == "z" or (name == "y" and self.routine.is_fused and self.returns_at_once):
            return True
        if name not in self.routine.outputs:
            return not self.has_no_product
        if family in ("trmm", "trsm"):
            return not self.has_no_product
        return (
            name != "result" and family not in ("copy", "omatcopy") and self.args.get("beta") != 0
        )

    def __str__(self):
        words = [f"{name}={value}" for name, value in (self.args | self.options).items()]
        for name in self.pointers:
            stride = self.storages[name].stride if name in self.storages else None
            place = f"{self.locations.get(name, 'host')}+{self.shifts.get(name, 0)}"
            has_stride = name in "abcxyz" and stride is not None
            words.append(f"{name}@{place}" + (f"/{stride}" if has_stride else ""))
        return f"{self.routine} {' '.join(words)} data={self.data}"


class Call:
    """Holds a case's operands in memory, and `arguments` for the C function by their names."""

    def __init__(self, case, pool=None):
        self.case, self._pool = case, pool or Pool()
        self.operands = {name: self._operand(name) for name in case.pointers}
        self.arguments = {name: self._argument(name) for name in case.routine.arguments}
        self.load()

    def load(self):
        """Puts the case's present values into memory."""
        for name, operand in self.operands.items():
            self._write(name, operand)
            operand.put()

    def _operand(self, name):
        case, routine = self.case, self.case.routine
        storage = case.storages.get(name) or Vector(1)
        dtype = routine.result_dtype if name == "result" else routine.dtype
        if name in routine.real_scalars:
            dtype = np.finfo(dtype).dtype
        location, shift = case.locations.get(name, "host"), case.shifts.get(name, 0)
        return Operand(name, dtype, storage, location, shift, self._pool)

    def _write(self, name, operand):
        case, routine, storage = self.case, self.case.routine, operand.storage
        if name in case.args:
            operand.cells[0] = case.args[name]
        elif case.reads(name):
            storage.write(operand.cells, case.values[name])
            if name == structured_operand(routine) and case.args.get("diag") == "U":
                operand.cells[storage.diagonal] = np.nan
            if name == structured_operand(routine) and routine.structure == "hermitian":
                operand.cells.imag[storage.diagonal] = np.nan

    def _argument(self, name):
        if name in FLAGS:
            return FLAGS[name][self.case.args[name]]
        if name.startswith(("ld", "inc")):
            return self.operands[name[-1]].storage.stride
        operand = self.operands.get("a" if name == "ap" else name)
        return operand.pointer if operand else self.case.args[name]

    def status(self, **replaced):
        function = getattr(lib, f"blasgpu_{self.case.routine.name}")
        with pyblasgpu.options(**self.case.options):
            return function(ffi.NULL, *(self.arguments | replaced).values())

    def assert_ran_on(self, backend):
        kernel = pyblasgpu.last_kernel()
        assert kernel.startswith(f"{backend} {self.case.routine.name} "), f"it ran as {kernel}"

    def assert_unchanged(self, names=None):
        for name in self.operands if names is None else names:
            changed = self.operands[name].differences(self.operands[name].fetch())
            assert not changed, f"it changed {changed}"

    def run(self, backend, repeat=False):
        check(self.status())
        return self.results(backend, repeat)

    def results(self, backend, repeat=False):
        """Returns the outputs by name, after checking that nothing else has changed."""
        self.assert_ran_on(backend)
        outputs = [self.operands[name] for name in self.case.routine.outputs]
        self.assert_unchanged(name for name in self.operands if name not in self.case.written)

        results, bits = {}, {}
        for output in outputs:
            words = bits[output.name] = output.fetch().copy()
            values = results[output.name] = output.values(words)
            stray = output.differences(words, new_values=values)
            assert not stray, f"it wrote outside its output: {stray}"
        if repeat:
            for output in outputs:
                output.put()
            check(self.status())
            for output in outputs:
                other = output.differences(output.fetch(), bits[output.name])
                assert not other, f"a repeat gave other bits in {other}"
        return results
