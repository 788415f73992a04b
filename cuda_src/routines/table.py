"""Every BLAS routine: its types, its arguments, what it reads and writes, and their extents."""

from routines.model import (
    Access,
    Either,
    Family,
    Flag,
    Matrix,
    Parameter,
    Scalar,
    Size,
    Storage,
    Structure,
    Values,
    Vector,
)

LAYOUT, SIDE = Flag("layout", "layout"), Flag("side", "side")
UPLO, DIAG = Flag("uplo", "uplo"), Flag("diag", "diag")
TRANS, TRANSA, TRANSB = (Flag(name, "trans") for name in ("trans", "transa", "transb"))
M, N, K, KL, KU = map(Size, ("m", "n", "k", "kl", "ku"))
ALPHA, BETA = Scalar("alpha"), Scalar("beta")
X, Y = Vector("x", "in"), Vector("y", "in")
NEW_X, NEW_Y = Vector("x", "inout"), Vector("y", "inout")
SCALED_X = Vector("x", "inout", forward_only=True)
SEARCHED_X = Vector("x", "in", forward_only=True)
SINGLE_X, SINGLE_Y = Vector("x", "in", type="s"), Vector("y", "in", type="s")
RESULT, REAL_RESULT = Values("result", "out"), Values("result", "out", type="R")
NEW_C = Matrix("c", "inout", "m", "n")

Parameters = tuple[Parameter, ...]


def square(access: Access, structure: Structure, storage: Storage, op: str | None = None) -> Matrix:
    name = "ap" if storage == "packed" else "a"
    return Matrix(name, access, structure=structure, storage=storage, op=op)


def factor(name: str, op: str, rows: str, cols: str) -> Matrix:
    """A matrix that has these extents once `op` is applied."""
    return Matrix(name, "in", Either(op, rows, cols), Either(op, cols, rows), op=op)


def sizes(storage: Storage) -> Parameters:
    return (N, K) if storage == "band" else (N,)


def general_mv(storage: Storage) -> Parameters:
    widths = (KL, KU) if storage == "band" else ()
    a = Matrix("a", "in", "m", "n", storage=storage, op="trans")
    x = Vector("x", "in", Either("trans", "n", "m"))
    y = Vector("y", "inout", Either("trans", "m", "n"))
    return LAYOUT, TRANS, M, N, *widths, ALPHA, a, x, BETA, y


def mirrored_mv(structure: Structure, storage: Storage) -> Parameters:
    return LAYOUT, UPLO, *sizes(storage), ALPHA, square("in", structure, storage), X, BETA, NEW_Y


def triangular_mv(storage: Storage) -> Parameters:
    a = square("in", "triangular", storage, "trans")
    return LAYOUT, UPLO, TRANS, DIAG, *sizes(storage), a, NEW_X


def outer(conjugated: bool) -> Parameters:
    x, y = Vector("x", "in", "m"), Vector("y", "in", conjugated=conjugated)
    return LAYOUT, M, N, ALPHA, x, y, Matrix("a", "inout", "m", "n")


def rank_1(structure: Structure, storage: Storage) -> Parameters:
    alpha = Scalar("alpha", "R" if structure == "hermitian" else "T")
    return LAYOUT, UPLO, N, alpha, X, square("inout", structure, storage)


def rank_2(structure: Structure, storage: Storage) -> Parameters:
    return LAYOUT, UPLO, N, ALPHA, X, Y, square("inout", structure, storage)


def beside(structure: Structure, op: str | None = None) -> Matrix:
    order = Either("side", "m", "n")
    return Matrix("a", "in", order, order, structure, op=op)


def mirrored_mm(structure: Structure) -> Parameters:
    b = Matrix("b", "in", "m", "n")
    return LAYOUT, SIDE, UPLO, M, N, ALPHA, beside(structure), b, BETA, NEW_C


def rank_k(structure: Structure, factors: str) -> Parameters:
    hermitian = structure == "hermitian"
    alpha = Scalar("alpha", "R" if hermitian and factors == "a" else "T")
    beta = Scalar("beta", "R" if hermitian else "T")
    inputs = (factor(name, "trans", "n", "k") for name in factors)
    return (
        LAYOUT,
        UPLO,
        TRANS,
        N,
        K,
        alpha,
        *inputs,
        beta,
        Matrix("c", "inout", "n", "n", structure),
    )


ROT = N, NEW_X, NEW_Y, Scalar("c", "R"), Scalar("s", "R")
ROTM = N, NEW_X, NEW_Y, Values("param", "in", 5)
COSINE_AND_SINE = Values("c", "out", type="R"), Values("s", "out")
ROTG = Values("a", "inout"), Values("b", "inout"), *COSINE_AND_SINE
COMPLEX_ROTG = Values("a", "inout"), Values("b", "in"), *COSINE_AND_SINE
# The entries of `param` that its flag makes implicit are left as they were.
ROTMG: Parameters = (
    *(Values(name, "inout") for name in ("d1", "d2", "x1")),
    Scalar("y1"),
    Values("param", "inout", 5),
)
GEMM: Parameters = (
    *(LAYOUT, TRANSA, TRANSB, M, N, K, ALPHA),
    *(factor("a", "transa", "m", "k"), factor("b", "transb", "k", "n"), BETA, NEW_C),
)
GEMMTR: Parameters = (
    *(LAYOUT, UPLO, TRANSA, TRANSB, N, K, ALPHA),
    *(factor("a", "transa", "n", "k"), factor("b", "transb", "k", "n")),
    *(BETA, Matrix("c", "inout", structure="triangle")),
)
TRIANGULAR_MM: Parameters = (
    *(LAYOUT, SIDE, UPLO, TRANSA, DIAG, M, N, ALPHA),
    *(beside("triangular", "transa"), Matrix("b", "inout", "m", "n")),
)
OMATCOPY: Parameters = (
    *(LAYOUT, Flag("trans", "trans_or_conj"), Size("rows"), Size("cols"), ALPHA),
    Matrix("a", "in", "rows", "cols", op="trans"),
    Matrix("b", "out", Either("trans", "rows", "cols"), Either("trans", "cols", "rows")),
)

# fmt: off
FAMILIES = (
    Family("rotg", 1, "sd", "MakeRotation", ROTG,
           "Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r, and b encodes it"),
    Family("rotg", 1, "cz", "MakeRotation", COMPLEX_ROTG,
           "Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r"),
    Family("rotmg", 1, "sd", "MakeScaledRotation", ROTMG,
           "Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)"),
    Family("rot", 1, {"srot": "s", "drot": "d", "csrot": "c", "zdrot": "z"}, "Rotate", ROT,
           "(x, y) = (c x + s y, c y - s x)"),
    Family("rotm", 1, "sd", "RotateScaled", ROTM,
           "Applies the modified rotation in param to each pair (x, y)"),
    Family("swap", 1, "sdcz", "Swap", (N, NEW_X, NEW_Y), "Exchanges x and y"),
    Family("scal", 1, "sdcz", "Scale", (N, ALPHA, SCALED_X), "x = alpha x"),
    Family("scal", 1, {"csscal": "c", "zdscal": "z"}, "Scale", (N, Scalar("alpha", "R"), SCALED_X),
           "x = alpha x, with a real alpha"),
    Family("copy", 1, "sdcz", "Copy", (N, X, Vector("y", "out")), "y = x"),
    Family("axpy", 1, "sdcz", "Add", (N, ALPHA, X, NEW_Y), "y = alpha x + y"),
    Family("axpby", 1, "sdcz", "Add", (N, ALPHA, X, BETA, NEW_Y), "y = alpha x + beta y", False),
    Family("dot", 1, "sd", "Dot", (N, X, Y, RESULT), "result = x^T y"),
    Family("dotu", 1, "cz", "Dot", (N, X, Y, RESULT), "result = x^T y"),
    Family("dotc", 1, "cz", "Dot", (N, Vector("x", "in", conjugated=True), Y, RESULT),
           "result = x^H y"),
    Family("sdsdot", 1, {"sdsdot": "s"}, "WideDot", (N, Scalar("sb"), X, Y, RESULT),
           "result = sb + x^T y, summed in double precision"),
    Family("dsdot", 1, {"dsdot": "d"}, "WideDot", (N, SINGLE_X, SINGLE_Y, RESULT),
           "result = x^T y for single-precision vectors, in double precision"),
    Family("nrm2", 1, {"snrm2": "s", "dnrm2": "d", "scnrm2": "c", "dznrm2": "z"}, "Norm",
           (N, X, REAL_RESULT), "result = the Euclidean norm of x, safe from overflow"),
    Family("asum", 1, {"sasum": "s", "dasum": "d", "scasum": "c", "dzasum": "z"}, "AbsoluteSum",
           (N, SEARCHED_X, REAL_RESULT), "result = the sum of |re| + |im| over x"),
    Family("iamax", 1, {"isamax": "s", "idamax": "d", "icamax": "c", "izamax": "z"}, "Largest",
           (N, SEARCHED_X, Values("result", "out", type="i")),
           "result = the index of the first element of x with the largest |re| + |im|"),

    Family("gemv", 2, "sdcz", "MatrixVector", general_mv("dense"), "y = alpha op(A) x + beta y"),
    Family("gbmv", 2, "sdcz", "MatrixVector", general_mv("band"),
           "y = alpha op(A) x + beta y, for a band matrix A"),
    Family("symv", 2, "sd", "MatrixVector", mirrored_mv("symmetric", "dense"),
           "y = alpha A x + beta y, for a symmetric A"),
    Family("sbmv", 2, "sd", "MatrixVector", mirrored_mv("symmetric", "band"),
           "y = alpha A x + beta y, for a symmetric band matrix A"),
    Family("spmv", 2, "sd", "MatrixVector", mirrored_mv("symmetric", "packed"),
           "y = alpha A x + beta y, for a packed symmetric A"),
    Family("spmv", 2, "cz", "MatrixVector", mirrored_mv("symmetric", "packed"),
           "y = alpha A x + beta y, for a packed symmetric A", False),
    Family("hemv", 2, "cz", "MatrixVector", mirrored_mv("hermitian", "dense"),
           "y = alpha A x + beta y, for a Hermitian A"),
    Family("hbmv", 2, "cz", "MatrixVector", mirrored_mv("hermitian", "band"),
           "y = alpha A x + beta y, for a Hermitian band matrix A"),
    Family("hpmv", 2, "cz", "MatrixVector", mirrored_mv("hermitian", "packed"),
           "y = alpha A x + beta y, for a packed Hermitian A"),
    Family("trmv", 2, "sdcz", "TriangularVector", triangular_mv("dense"),
           "x = op(A) x, for a triangular A"),
    Family("tbmv", 2, "sdcz", "TriangularVector", triangular_mv("band"),
           "x = op(A) x, for a triangular band matrix A"),
    Family("tpmv", 2, "sdcz", "TriangularVector", triangular_mv("packed"),
           "x = op(A) x, for a packed triangular A"),
    Family("trsv", 2, "sdcz", "SolveVector", triangular_mv("dense"),
           "x = op(A)^-1 x, for a triangular A"),
    Family("tbsv", 2, "sdcz", "SolveVector", triangular_mv("band"),
           "x = op(A)^-1 x, for a triangular band matrix A"),
    Family("tpsv", 2, "sdcz", "SolveVector", triangular_mv("packed"),
           "x = op(A)^-1 x, for a packed triangular A"),
    Family("ger", 2, "sd", "Rank1", outer(False), "A = alpha x y^T + A"),
    Family("geru", 2, "cz", "Rank1", outer(False), "A = alpha x y^T + A"),
    Family("gerc", 2, "cz", "Rank1", outer(True), "A = alpha x y^H + A"),
    Family("syr", 2, "sd", "Rank1", rank_1("symmetric", "dense"),
           "A = alpha x x^T + A, for a symmetric A"),
    Family("syr", 2, "cz", "Rank1", rank_1("symmetric", "dense"),
           "A = alpha x x^T + A, for a symmetric A", False),
    Family("spr", 2, "sd", "Rank1", rank_1("symmetric", "packed"),
           "A = alpha x x^T + A, for a packed symmetric A"),
    Family("spr", 2, "cz", "Rank1", rank_1("symmetric", "packed"),
           "A = alpha x x^T + A, for a packed symmetric A", False),
    Family("her", 2, "cz", "Rank1", rank_1("hermitian", "dense"),
           "A = alpha x x^H + A, for a Hermitian A"),
    Family("hpr", 2, "cz", "Rank1", rank_1("hermitian", "packed"),
           "A = alpha x x^H + A, for a packed Hermitian A"),
    Family("syr2", 2, "sd", "Rank2", rank_2("symmetric", "dense"),
           "A = alpha x y^T + alpha y x^T + A, for a symmetric A"),
    Family("spr2", 2, "sd", "Rank2", rank_2("symmetric", "packed"),
           "A = alpha x y^T + alpha y x^T + A, for a packed symmetric A"),
    Family("her2", 2, "cz", "Rank2", rank_2("hermitian", "dense"),
           "A = alpha x y^H + conj(alpha) y x^H + A, for a Hermitian A"),
    Family("hpr2", 2, "cz", "Rank2", rank_2("hermitian", "packed"),
           "A = alpha x y^H + conj(alpha) y x^H + A, for a packed Hermitian A"),

    Family("gemm", 3, "sdcz", None, GEMM, "C = alpha op(A) op(B) + beta C"),
    Family("gemmtr", 3, "sdcz", "Product", GEMMTR,
           "C = alpha op(A) op(B) + beta C, in one triangle of C", False),
    Family("symm", 3, "sdcz", "Product", mirrored_mm("symmetric"),
           "C = alpha A B + beta C, or with B A on the right side, for a symmetric A"),
    Family("hemm", 3, "cz", "Product", mirrored_mm("hermitian"),
           "C = alpha A B + beta C, or with B A on the right side, for a Hermitian A"),
    Family("syrk", 3, "sdcz", "RankK", rank_k("symmetric", "a"),
           "C = alpha op(A) op(A)^T + beta C, for a symmetric C"),
    Family("herk", 3, "cz", "RankK", rank_k("hermitian", "a"),
           "C = alpha op(A) op(A)^H + beta C, for a Hermitian C"),
    Family("syr2k", 3, "sdcz", "Rank2K", rank_k("symmetric", "ab"),
           "C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C"),
    Family("her2k", 3, "cz", "Rank2K", rank_k("hermitian", "ab"),
           "C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C"),
    Family("trmm", 3, "sdcz", "TriangularProduct", TRIANGULAR_MM,
           "B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A"),
    Family("trsm", 3, "sdcz", "Solve", TRIANGULAR_MM,
           "B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A"),
    Family("omatcopy", 3, "sdcz", "MatrixCopy", OMATCOPY, "B = alpha op(A)", False),
)
# fmt: on

ROUTINES = tuple(routine for family in FAMILIES for routine in family.routines())
