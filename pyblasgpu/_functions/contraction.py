"""NumPy's einsum, as a series of matrix products."""

import itertools
import math
import re
from collections import Counter
from typing import Any, NamedTuple

from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.rules import common_type
from pyblasgpu._functions.arguments import where_it_lies
from pyblasgpu._functions.products import summed_products

_TERM = re.compile(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*")
_FIRST_SPARE_LABEL = 0x100  # for the axes of an ellipsis


class _Term(NamedTuple):
    values: Any  # an Array or an ndarray
    labels: str  # one for each axis

    def arranged(self, *groups: str) -> Any:
        """Has an axis for each group of labels. Those that the term lacks count as length 1."""
        order = [self.labels.index(x) for x in "".join(groups) if x in self.labels]
        shape = tuple(math.prod(self.lengths(group)) for group in groups)
        return self.values.transpose(order).reshape(shape)

    def lengths(self, labels: str) -> list[int]:
        return [self.values.shape[self.labels.index(x)] for x in labels if x in self.labels]


def einsum(subscripts: str, /, *operands: Any, optimize: object = False) -> Any:
    """Sums products over the axes that `subscripts` names, by the rules of `numpy.einsum`.

    Operands are multiplied two at a time, the pair with the smallest product first, whatever
    `optimize` is. The result is an Array if any of them is a device array.
    """
    arrays = [where_it_lies(x, f"einsum: operand {at}") for at, x in enumerate(operands)]
    inputs, output = _parsed(subscripts, [x.ndim for x in arrays])
    dtype, lengths = common_type(*arrays), dict[str, int]()
    for x, labels in zip(arrays, inputs, strict=True):
        for label, length in zip(labels, x.shape, strict=True):
            if lengths.setdefault(label, length) == 1:
                lengths[label] = length
            elif length not in (1, lengths[label]):
                shapes = ", ".join(str(x.shape) for x in arrays)
                raise ValueError(f"einsum: the shapes {shapes} do not fit {subscripts!r}")
    terms = [
        _plain(_Term(x.astype(dtype, copy=False), labels), lengths)
        for x, labels in zip(arrays, inputs, strict=True)
    ]

    def needed_beyond(*used: int) -> str:
        return output + "".join(x.labels for at, x in enumerate(terms) if at not in used)

    def size_of_product(pair: tuple[int, int]) -> int:
        labels = set(terms[pair[0]].labels + terms[pair[1]].labels) & set(needed_beyond(*pair))
        return math.prod(lengths[label] for label in labels)

    terms = [_summed(term, needed_beyond(at)) for at, term in enumerate(terms)]
    while len(terms) > 1:
        first, second = min(itertools.combinations(range(len(terms)), 2), key=size_of_product)
        terms[first] = _product(terms[first], terms[second], needed_beyond(first, second))
        del terms[second]
    result = terms[0].arranged(*output)
    return result if output else result[()]  # which on the host is a scalar


def _parsed(subscripts: str, ranks: list[int]) -> tuple[list[str], str]:
    """Returns the labels of each operand and of the result, with ellipses spelt out."""
    if not isinstance(subscripts, str):
        raise TypeError(f"einsum: subscripts must be a string, not {type(subscripts).__name__}")
    left, arrow, right = subscripts.replace(" ", "").partition("->")
    given, problem = left.split(","), f"einsum: subscripts is {subscripts!r}, but"
    if not all(map(_TERM.fullmatch, [*given, right])):
        raise ValueError(f"{problem} a term may hold only letters and one ellipsis")
    if len(given) != len(ranks):
        raise ValueError(f"{problem} there are {len(ranks)} operands")
    unnamed = [rank - len(x.replace("...", "")) for x, rank in zip(given, ranks, strict=True)]
    if any(n < 0 or (n and "..." not in x) for x, n in zip(given, unnamed, strict=True)):
        raise ValueError(f"{problem} the operands have {ranks} dimensions")
    spare = "".join(chr(_FIRST_SPARE_LABEL + at) for at in range(max(unnamed)))
    inputs = [
        x.replace("...", spare[len(spare) - n :]) for x, n in zip(given, unnamed, strict=True)
    ]
    if not arrow:
        once = (x for x, count in Counter(left).items() if count == 1 and x.isalpha())
        return inputs, spare + "".join(sorted(once))
    output = right.replace("...", spare)
    if len(set(output)) < len(output) or not set(spare) <= set(output) <= set("".join(inputs)):
        raise ValueError(f"{problem} the result needs any ellipsis, and the operands' labels once")
    return inputs, output


def _plain(term: _Term, lengths: dict[str, int]) -> _Term:
    """Takes the diagonal for each repeated label, and drops each axis that broadcasts."""
    values, labels = term
    for label in dict.fromkeys(labels):
        while (first := labels.index(label)) != (last := labels.rindex(label)):
            if values.shape[first] != values.shape[last]:
                raise ValueError(f"einsum: the axes {label!r} of one operand differ in length")
            values = values.diagonal(0, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    whole = [x for x, length in zip(labels, values.shape, strict=True) if length == lengths[x]]
    return _Term(values.reshape([lengths[x] for x in whole]), "".join(whole))


def _summed(term: _Term, needed: str) -> _Term:
    axes = tuple(at for at, label in enumerate(term.labels) if label not in needed)
    if not axes:
        return term
    values = term.values.sum(axis=axes, dtype=term.values.dtype)
    return _Term(values, "".join(x for x in term.labels if x in needed))


def _product(a: _Term, b: _Term, needed: str) -> _Term:
    batch = "".join(x for x in a.labels if x in b.labels and x in needed)
    inner = "".join(x for x in a.labels if x in b.labels and x not in needed)
    rows = "".join(x for x in a.labels if x not in b.labels)
    columns = "".join(x for x in b.labels if x not in a.labels)
    labels = batch + rows + columns
    if not inner:
        values = a.arranged(*labels) * b.arranged(*labels)
    elif rows or columns:
        values = matmul(a.arranged(*batch, rows, inner), b.arranged(*batch, inner, columns))
    else:
        values = summed_products("einsum", a.arranged(*batch, inner), b.arranged(*batch, inner))
    return _Term(values.reshape(a.lengths(batch + rows) + b.lengths(columns)), labels)
