"""Calls cuSOLVER's dense factorisations, with arguments that are named as in our C header."""

from pathlib import Path
from typing import Any

from pyblasgpu._bench.binding import Start, Values
from pyblasgpu._bench.foreign import Library, ffi, first_that_starts, size_t
from pyblasgpu._bench.operands import DeviceMemory
from pyblasgpu._bench.precision import PRECISIONS

_CUDA_DATA_TYPES = {"s": 0, "d": 1, "c": 4, "z": 5}
_LOWER = 0
_INTEGERS = "m", "n", "k", "lda"
# What follows the handle in the function that sizes the workspace, and then in the routine itself.
_WITH_32_BITS = {
    "getrf": ("m n a lda", "m n a lda work ipiv info"),
    "potrf": ("uplo n a lda", "uplo n a lda work lwork info"),
    "geqrf": ("m n a lda", "m n a lda tau work lwork info"),
    "orgqr": ("m n k a lda tau", "m n k a lda tau work lwork info"),
    "ungqr": ("m n k a lda tau", "m n k a lda tau work lwork info"),
}
_WITH_64_BITS = {
    "getrf": ("m n type a lda type", "m n type a lda ipiv type"),
    "potrf": ("uplo n type a lda type", "uplo n type a lda type"),
    "geqrf": ("m n type a lda type tau type", "m n type a lda type tau type"),
}


class CuSolver(Library):
    """Works on CUDA's default stream, in column-major storage, and on the lower triangle."""

    def __init__(self, path: str) -> None:
        # Its companions may lie in the same folder, which the loader may not search.
        for name in ("nvJitLink", "cusparse") if Path(path).is_absolute() else ():
            for companion in sorted(Path(path).parent.glob(f"lib{name}.so.*"))[:1]:
                Library(str(companion))
        super().__init__(path)
        self._handle = self.create("cusolverDnCreate")
        self._parameters = self.create("cusolverDnCreateParams")
        parts = ffi.new("int[3]")
        for index in range(3):
            self.call("cusolverGetProperty", index, parts + index)
        self.version = ".".join(map(str, parts))

    def bind_routine(self, routine: str, values: Values, bits: int) -> Start:
        """Allocates the workspace. `bits` names the interface, and is the width of the pivots."""
        letter, stem = routine[0], routine[1:]
        named = {**values, "uplo": _LOWER, "type": _CUDA_DATA_TYPES[letter]}
        if bits == 64 and stem in _WITH_64_BITS:
            return self._bind_64(stem, named)
        name, (sizing, call) = f"cusolverDn{routine.capitalize()}", _WITH_32_BITS[stem]
        lwork = ffi.new("int *")
        self.call(f"{name}_bufferSize", self._handle, *_picked(named, sizing), lwork)
        work = DeviceMemory(max(lwork[0], 1) * PRECISIONS[letter].itemsize)
        named |= {"work": work.pointer, "lwork": lwork[0]}
        return self.bind(name, self._handle, *_picked(named, call))

    def _bind_64(self, stem: str, named: dict[str, Any]) -> Start:
        name, (sizing, call) = f"cusolverDnX{stem}", _WITH_64_BITS[stem]
        named |= {x: ffi.cast("int64_t", named[x]) for x in _INTEGERS}
        first, sizes = (self._handle, self._parameters), ffi.new("size_t[2]")
        self.call(f"{name}_bufferSize", *first, *_picked(named, sizing), sizes, sizes + 1)
        on_device = DeviceMemory(max(sizes[0], 1)).pointer, size_t(sizes[0])
        on_host = ffi.new("char[]", max(sizes[1], 1)), size_t(sizes[1])
        return self.bind(name, *first, *_picked(named, call), *on_device, *on_host, named["info"])


def _picked(values: Values, names: str) -> list[Any]:
    return [values[name] for name in names.split()]


def load_cusolver() -> CuSolver:
    return first_that_starts("cusolver", "nvidia-cusolver", CuSolver)
