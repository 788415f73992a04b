"""One product to time: its sizes, its type and how its operands are stored."""

from typing import NamedTuple

from pyblasgpu._bench.precision import PRECISIONS, Matrix, Precision


class Product(NamedTuple):
    """C (m x n) = op(A) (m x k) times op(B) (k x n), for each item of a batch, with no padding."""

    m: int
    n: int
    k: int
    row_major: bool = True
    transa: bool = False
    transb: bool = False
    conjugate: bool = False  # whether a transpose also conjugates
    type: str = "s"
    batch: int = 1
    fast: bool = False  # whether both libraries may use TF32 or the 3M product
    solve: bool = False  # whether it is trsm instead, with a lower triangular A and m = k

    @classmethod
    def of(cls, type_name: str, shape: tuple[int, int, int], ops: str = "NN") -> "Product":
        """Takes the transposes as in BLAS, such as "NT" or "CN"."""
        return cls(*shape, True, ops[0] != "N", ops[1] != "N", "C" in ops, type_name)

    @classmethod
    def square(cls, n: int, type_name: str = "s", batch: int = 1) -> "Product":
        return cls(n, n, n, type=type_name, batch=batch)

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.type]

    @property
    def ops(self) -> str:
        letter = "C" if self.conjugate else "T"
        return "".join(letter if transposed else "N" for transposed in (self.transa, self.transb))

    @property
    def label(self) -> str:
        """Such as "d 4096", "s 16x32x64 TN" or "s 1000 of 8"."""
        words = (
            self.type,
            f"{self.batch} of" if self.batch > 1 else "",
            str(self.n) if self.m == self.n == self.k else f"{self.m}x{self.n}x{self.k}",
            self.ops if self.ops != "NN" else "",
            "fast" if self.fast else "",
        )
        return " ".join(filter(None, words))

    @property
    def short_label(self) -> str:
        """A single product in s, the default type, is named by its size alone."""
        return self.label if self.batch > 1 else self.label.removeprefix("s ")

    @property
    def operations(self) -> int:
        full = (8 if self.precision.is_complex else 2) * self.batch * self.m * self.n * self.k
        return full // 2 if self.solve else full

    @property
    def item_sizes(self) -> tuple[int, int, int]:
        """The elements in one A, B and C, which are also the strides of a batch."""
        return self.m * self.k, self.k * self.n, self.m * self.n

    @property
    def operand_bytes(self) -> int:
        return self.batch * sum(self.item_sizes) * self.precision.itemsize

    @property
    def leading_dimensions(self) -> tuple[int, int, int]:
        return (
            self.k if self.row_major != self.transa else self.m,
            self.n if self.row_major != self.transb else self.k,
            self.n if self.row_major else self.m,
        )

    def transposed(self) -> "Product":
        """The same memory in the other layout, where the product reads C' = op(B)' op(A)'."""
        return self._replace(
            m=self.n, n=self.m, row_major=not self.row_major, transa=self.transb, transb=self.transa
        )

    def factors(self, a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
        """Returns op(A) and op(B), not yet conjugated, as views of two C-order arrays."""
        return (
            self._view(a, self.m, self.k, self.row_major != self.transa),
            self._view(b, self.k, self.n, self.row_major != self.transb),
        )

    def values(self, a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
        """Takes `factors`, or parts of them, to the working type, and conjugates them."""
        a, b = self.precision.widen(a), self.precision.widen(b)
        return a.conj() if self.ops[0] == "C" else a, b.conj() if self.ops[1] == "C" else b

    def result(self, c: Matrix) -> Matrix:
        """Returns C as a view of a C-order array."""
        return self._view(c, self.m, self.n, self.row_major)

    def _view(self, memory: Matrix, rows: int, columns: int, row_major: bool) -> Matrix:
        """Views the start of the memory as (batch, rows, columns)."""
        used = memory.reshape(-1)[: self.batch * rows * columns]
        if row_major:
            return used.reshape(self.batch, rows, columns)
        return used.reshape(self.batch, columns, rows).swapaxes(1, 2)
