"""The routines whose scalars go by pointer: an update, and maybe a reduction of its vector."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from routines.model import Parameter, Routine, Scalar, Vector
from routines.table import ROUTINES

# The steps of iterative methods, which have the form with pointers in every type.
VECTOR_UPDATES = "scal", "axpby", "gemv"


@dataclass(frozen=True)
class Fused:
    suffix: str
    update: str  # a family of table.py
    reductions: tuple[str, ...]  # the families that serve the real and the complex types
    summary: str

    def routines(self) -> Iterator[tuple[Routine, list[Routine]]]:
        """Gives each routine as its caller sees it, and its steps."""
        for plain in (r for r in ROUTINES if r.family.name == self.update):
            if not (self.reductions or self.update in VECTOR_UPDATES or _has_real_scalar(plain)):
                continue
            update = replace(plain, parameters=tuple(map(_by_pointer, plain.parameters)))
            reductions = [
                _of_output(r, update)
                for r in ROUTINES
                if r.family.name in self.reductions and r.type == plain.type
            ]
            given = update.argument_names()
            added = tuple(
                _as_long_as(output_of(update), p)
                for r in reductions
                for p in r.parameters
                if p.name not in given
            )
            whole = replace(
                update, name=plain.name + self.suffix, parameters=update.parameters + added
            )
            yield whole, [update, *reductions]


def _has_real_scalar(routine: Routine) -> bool:
    return any(isinstance(p, Scalar) and p.type in "sd" for p in routine.parameters)


def _by_pointer(parameter: Parameter) -> Parameter:
    return replace(parameter, by_pointer=True) if isinstance(parameter, Scalar) else parameter


def output_of(update: Routine) -> Vector:
    output = update.parameters[-1]
    assert isinstance(output, Vector)
    return output


def _as_long_as(output: Vector, parameter: Parameter) -> Parameter:
    return replace(parameter, length=output.length) if isinstance(parameter, Vector) else parameter


def _of_output(reduction: Routine, update: Routine) -> Routine:
    """Names a reduction's last vector after the update's output, and any other one z."""
    size, *others, last, result = reduction.parameters
    renamed = (*(replace(x, name="z") for x in others), replace(last, name=output_of(update).name))
    return replace(reduction, parameters=(size, *renamed, result))


_SUMMARIES = {
    r.family.name: r.family.summary
    for r in reversed(ROUTINES)
    if r.family.kind and r.family.name != "sdsdot" and _has_real_scalar(r)
}
FUSED = (
    *(Fused("_ex", name, (), summary) for name, summary in reversed(_SUMMARIES.items())),
    Fused("_dot", "axpy", ("dot", "dotc"), "y = alpha x + y, and then result = z^H y"),
    Fused("_nrm2", "axpy", ("nrm2",), "y = alpha x + y, and then result = the norm of y"),
    Fused("_dot", "gemv", ("dot", "dotc"), "y = alpha op(A) x + beta y, and then result = z^H y"),
)
