"""Writes the entry points of the library with cuBLAS's names, and the headers that declare them."""

import itertools
from collections.abc import Iterator

from routines.c_types import NOTICE
from routines.cublas_table import FLAG_TYPES, Argument, Function, functions

Definition = tuple[str, list[str]]  # the head and the body

# By the suffix of a form.
_INTEGERS = {"": ("int", "BLASGPU_TYPE_I32"), "_64": ("int64_t", "BLASGPU_TYPE_I64")}
# In the order of each enum's values.
_LETTERS = dict(zip(FLAG_TYPES.values(), ("NTC", "LU", "NU", "LR"), strict=True))
_TRANSFERS = {
    "Vector": "INT n, INT element_bytes, const void *x, INT incx, void *y, INT incy",
    "Matrix": "INT rows, INT cols, INT element_bytes, const void *a, INT lda, void *b, INT ldb",
}
# A function that has failed gives no number that could pass for its result.
_NO_RESULT = {"int": "0", "float": "NAN", "double": "NAN"}


def _suffixes(function: Function) -> list[str]:
    has_sizes = any(argument.declared == "INT " for argument in function.arguments)
    return list(_INTEGERS) if has_sizes else [""]


def _symbol(function: Function, suffix: str = "") -> str:
    return f"cublas{function.name}{'_v2' * function.is_v2}{suffix}"


def _value_type(argument: Argument) -> str:
    return argument.declared.removeprefix("const ").removesuffix(" *").replace("INT", "int")


def head_of(function: Function, suffix: str = "") -> str:
    integer, _ = _INTEGERS[suffix]
    declared = ", ".join(x.declared.replace("INT", integer) + x.name for x in function.arguments)
    return f"cublasStatus_t {_symbol(function, suffix)}(cublasHandle_t handle, {declared})"


def _steps(function: Function) -> Iterator[str]:
    """Expressions of the type blasgpu_status."""
    if function.product:
        yield f"multiply(handle, &(product){{{function.product}}})"
    elif function.helper:
        yield function.helper
    elif call := function.direct:
        for x in call.scalars:
            yield f'hold(handle, "{x}", &{x}_held, &{x}_copy, sizeof *{x})'
        passed = (f"{x}_held" if x in call.scalars else x for x in call.passed)
        yield f"{call.name}(handle->ctx, {', '.join(passed)})"
        yield from (f"release(handle, {x})" for x in call.values)


def _with_handle(function: Function, suffix: str) -> Definition:
    _, index_type = _INTEGERS[suffix]
    body = ["if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;", "enter(handle);"]
    if function.direct and not function.helper:
        for x in function.direct.scalars:
            body += [f"number {x}_copy;", f"const void *{x}_held = {x};"]
    body.append("blasgpu_status status = BLASGPU_SUCCESS;")
    for step in _steps(function):
        body.append(f"if (!status) status = {step.replace('INDEX_TYPE', index_type)};")
    body.append("return leave(handle, __func__, status);")
    return head_of(function, suffix), body


def _with_older_compute_type(function: Function) -> str:
    """C++ programs may still give a cudaDataType for the sums."""
    head = head_of(function).replace("cublasComputeType_t", "cudaDataType")
    passed = ", ".join(x.name for x in function.arguments)
    passed = passed.replace("compute_type", "cublasComputeType_t(compute_type)")
    return f'extern "C++" inline {head} {{ return {_symbol(function)}(handle, {passed}); }}'


def legacy_form(function: Function) -> tuple[str, list[str], str]:
    """Its head, the arguments of the form with a handle, and the type that it returns."""
    declared, passed, result = [], [], "void"
    in_place = function.name.endswith("trmm")
    for x in function.arguments:
        if letters := _LETTERS.get(x.declared.strip()):
            declared.append(f"char {x.name}")
            passed.append(f'flag_of({x.name}, "{letters}")')
        elif x.name == "result":
            result = _value_type(x)
            passed.append("&result")
        elif x.is_scalar:
            declared.append(f"{_value_type(x)} {x.name}")
            passed.append(f"&{x.name}")
        elif in_place and x.name in ("c", "ldc"):
            passed.append(x.name.replace("c", "b"))
        else:
            own = x.declared.removeprefix("const ") if in_place and x.name == "b" else x.declared
            declared.append(own.replace("INT", "int") + x.name)
            passed.append(x.name)
    return f"{result} cublas{function.name}({', '.join(declared)})", passed, result


def _legacy(function: Function) -> Definition:
    head, passed, result = legacy_form(function)
    body = [f"remember({_symbol(function)}(legacy_handle(), {', '.join(passed)}));"]
    if result != "void":
        body = [f"{result} result = {_NO_RESULT.get(result, '{NAN, NAN}')};", *body]
        body.append("return result;")
    return head, body


def _transfers() -> Iterator[Definition]:
    for way, (kind, text), later, suffix in itertools.product(
        ("Set", "Get"), _TRANSFERS.items(), ("", "Async"), _INTEGERS
    ):
        names = ", ".join(word.split()[-1].lstrip("*") for word in text.split(", "))
        declared = text.replace("INT", _INTEGERS[suffix][0]) + ", cudaStream_t stream" * bool(later)
        call = f"copy_{kind.lower()}({names}, {'stream' if later else 'NULL'})"
        head = f"cublasStatus_t cublas{way}{kind}{later}{suffix}({declared})"
        yield head, [f"return reported(__func__, {call});"]


def source_of(lines: list[str]) -> str:
    return "\n".join([f"/* {NOTICE} */", *lines, ""])


def files() -> dict[str, str]:
    every = list(functions())
    forms = [(function, suffix) for function in every for suffix in _suffixes(function)]
    current = [*_transfers(), *itertools.starmap(_with_handle, forms)]
    legacy = [_legacy(function) for function in every if function.has_legacy_form]
    source = ['#include "composed.h"', '#include "legacy.h"', "#include <math.h>"]
    for head, body in current + legacy:
        source += ["", head + " {", *(f"    {line}" for line in body), "}"]
    names = [
        f"#define cublas{x.name}{suffix} {_symbol(x, suffix)}" for x, suffix in forms if x.is_v2
    ]
    overloads = [_with_older_compute_type(x) for x in every if x.name.endswith("Ex")]
    declarations = [
        *(head + ";" for head, _ in current),
        "#ifdef __cplusplus",
        *overloads,
        "#endif",
    ]
    return {
        "cublas/include/cublas_routines.h": source_of(declarations),
        "cublas/include/cublas_legacy_routines.h": source_of([head + ";" for head, _ in legacy]),
        "cublas/include/cublas_v2_names.h": source_of(names),
        "cublas/routines.c": source_of(source),
    }
