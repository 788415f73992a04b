"""Writes the drop-in library's functions that stand before those of a program's own cuBLAS."""

from collections.abc import Iterator

from routines.cublas import head_of, legacy_form, source_of
from routines.cublas_table import Function, functions

# By the constants of compat/cublas/preloaded/call.h.
_RELEASES = {"RELEASE_11": ".11", "RELEASE_12": ".12", "RELEASE_13": ".13"}
_LT_MATMUL = (
    "cublasStatus_t cublasLtMatmul(void *handle, void *operation, const void *alpha, "
    "const void *a, void *a_layout, const void *b, void *b_layout, const void *beta, "
    "const void *c, void *c_layout, void *d, void *d_layout, const void *algorithm, "
    "void *workspace, size_t workspace_bytes, cudaStream_t stream)"
)


class Head:
    """A C function's head, taken apart."""

    def __init__(self, text: str) -> None:
        start, self.declared = text.removesuffix(")").split("(")
        self.result, self.name = start.split()
        declarations = [x for x in self.declared.split(", ") if x != "void"]
        self.names = [x.split()[-1].lstrip("*") for x in declarations]


def _exports(head: Head, target: str, *, is_default: bool = True) -> Iterator[str]:
    """One function for each version of the symbol, so that a call finds the release it meant.

    The default version is what dlsym finds. A program that calls through a pointer from there has
    a handle, and so a cuBLAS. Functions without a handle have no such proof.
    """
    library = "libcublasLt.so" if head.name.startswith("cublasLt") else "libcublas.so"
    versions = {release: f"@{library}{number}" for release, number in _RELEASES.items()}
    if is_default:
        versions["ANY_RELEASE"] = "@@BLASGPU_CUBLAS"
    for release, version in versions.items():
        own = f"{head.name}_{release}_entry"
        fields = f'"{head.name}", {release}, __builtin_return_address(0)'
        passed = ", ".join([f"start(&call, {fields})", *head.names])
        yield f'__asm__(".symver {own}, {head.name}{version}");'
        yield f"BLASGPU_API {head.result} {own}({head.declared}) {{"
        yield "    Call call;"
        yield f"    {'return ' * (head.result != 'void')}{target}({passed});"
        yield "}"


def _hook(head: Head, serving: list[str], *, is_legacy: bool = False) -> Iterator[str]:
    yield f"static {head.result} hook_{head.name}(Call *call, {head.declared}) {{"
    yield f"    {head.result} (*own)({head.declared}) = OWN(call, {head.name});"
    yield from (f"    {line}" for line in serving)
    yield f"    {'return ' * (head.result != 'void')}own({', '.join(head.names)});"
    yield "}"
    yield from _exports(head, f"hook_{head.name}", is_default=not is_legacy)


def _serving(function: Function) -> Iterator[str]:
    """The part that all forms of a function share. It returns whether it has served the call."""
    declared = ", ".join(x.declared.replace("INT", "int64_t") + x.name for x in function.arguments)
    yield f"static bool serve_{function.name}(Call *call, {declared}) {{"
    if function.product:
        yield f"    return serve_product(call, &(product){{{function.product}}});"
    else:
        assert function.direct
        names = [x.name for x in function.arguments]
        sizes = "m, n, side == CUBLAS_SIDE_LEFT ? m : n" if "side" in names else "n, n, k"
        if function.name.endswith("trmm"):
            yield "    if (b != c || ldb != ldc) return false;"
        output = "c" if "c" in names else "b"
        yield f"    if (!is_promising(call, (struct Problem){{NULL, {sizes}, 1, 0}})) return false;"
        yield f"    if (!begin_call(call, {output})) return false;"
        for name in function.direct.scalars:
            yield f"    {name} = scalar_of(call, {name}, sizeof *{name});"
        passed = ", ".join(function.direct.passed)
        if function.name.endswith("trmm"):
            passed = passed.replace("b, ldb", "c, ldc")
        yield f"    return end_call(call, CORE({function.direct.name})(call->context, {passed}));"
    yield "}"


def _forms(function: Function) -> Iterator[str]:
    yield from _serving(function)
    passed = ", ".join(x.name for x in function.arguments)
    for suffix in "", "_64":
        serving = [
            "call->handle = handle;",
            f"if (handle && serve_{function.name}(call, {passed})) return call->status;",
        ]
        yield from _hook(Head(head_of(function, suffix)), serving)
    if function.has_legacy_form:
        head, arguments, _ = legacy_form(function)
        serving = [
            "call->is_legacy = true;",
            f"if (serve_{function.name}(call, {', '.join(arguments)})) return;",
        ]
        yield from _hook(Head(head), serving, is_legacy=True)


def files() -> dict[str, str]:
    lines = ['#include "compat/cublas/preloaded/call.h"']
    for function in functions():
        is_level_3 = function.product or (function.direct and function.direct.level == 3)
        if is_level_3 and not function.name.startswith("H"):
            lines += ["", *_forms(function)]
    lines += _exports(Head(_LT_MATMUL), "lt_matmul")
    for head, target in (
        ("cublasStatus_t cublasSetKernelStream(cudaStream_t stream)", "set_kernel_stream"),
        ("cublasStatus_t cublasShutdown(void)", "shut_down"),
    ):
        lines += _exports(Head(head), target, is_default=False)
    return {"compat/cublas.c": source_of(lines)}
