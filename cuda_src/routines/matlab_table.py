"""Writes the MEX gateway's table of routines, in the terms of mex/src/blas/routine.h."""

from routines.c_types import ELEMENT, NOTICE
from routines.fused import FUSED, VECTOR_UPDATES
from routines.matlab_call import CALLS, Call
from routines.model import (
    Array,
    Either,
    Extent,
    Flag,
    Matrix,
    Parameter,
    Routine,
    Scalar,
    Size,
    Vector,
)

_BY_POINTER = {r.name: r for f in FUSED if f.update in VECTOR_UPDATES for r, _ in f.routines()}


def _twin(call: Call) -> Routine | None:
    """What serves a real routine when a scalar is on the device, so that nothing waits for it."""
    name = call.routine.name.replace("axpy", "axpby") + "_ex"
    return _BY_POINTER.get(name) if call.routine.type in "sd" else None


def _is_by_value(parameter: Parameter) -> bool:
    return isinstance(parameter, Scalar) and parameter.type in "sd" and not parameter.by_pointer


def _operands(call: Call) -> list[Parameter]:
    return [*call.inputs, *(output for output in call.outputs if output not in call.inputs)]


def _operand_index(call: Call, name: str) -> int:
    return [operand.name for operand in _operands(call)].index(name)


def _size_index(call: Call, name: str) -> int:
    return [p.name for p in call.routine.parameters if isinstance(p, Size)].index(name)


def _extent(call: Call, extent: Extent) -> str:
    if isinstance(extent, Either):
        usual, other = _size_index(call, extent.usual), _size_index(call, extent.other)
        return f"{{{usual}, {other}, {_operand_index(call, extent.flag)}}}"
    return f"{{{_size_index(call, extent)}, {_size_index(call, extent)}, 0}}"


def _role(parameter: Parameter) -> str:
    if isinstance(parameter, Size):
        return "band_width"
    if isinstance(parameter, Matrix) and parameter.storage != "dense":
        return parameter.storage
    if isinstance(parameter, Matrix) and parameter.structure != "general":
        return "triangle"
    if isinstance(parameter, Array) and parameter.type == "i":
        return "index"
    return "beta" if parameter.name == "beta" else type(parameter).__name__


def _use(call: Call, array: Array) -> str:
    if array.access == "in":
        return "read_or_previous" if array == call.partner else "read"
    if array.access == "out" or array not in call.inputs:
        return "written"
    return "scaled_by_beta" if call.has_beta else "updated"


def _array_fields(call: Call, array: Array) -> dict[str, object]:
    fields: dict[str, object] = {"use": f"USE_{_use(call, array).upper()}"}
    if array in call.outputs:
        fields["output"] = call.outputs.index(array) + 1
    if isinstance(array, Vector):
        return fields | {"rows": _extent(call, array.length)}
    if isinstance(array, Matrix):
        return fields | {"rows": _extent(call, array.rows), "columns": _extent(call, array.cols)}
    return fields | {"count": array.count}


def _description(call: Call, parameter: Parameter) -> str:
    fields: dict[str, object] = {"role": f"ROLE_{_role(parameter).upper()}"}
    if isinstance(parameter, Flag):
        fields["flag_kind"] = f"FLAG_{call.kind_of(parameter).upper()}"
    if isinstance(parameter, Scalar | Array):
        is_single, is_complex = int(parameter.type in "sc"), int(parameter.type in "cz")
        fields["type"] = f"{{.is_single = {is_single}, .is_complex = {is_complex}}}"
    if any(p.name == parameter.name and _is_by_value(p) for p in call.routine.parameters):
        fields["is_by_value"] = int(_twin(call) is None)
    if isinstance(parameter, Array):
        fields |= _array_fields(call, parameter)
    values = ", ".join(f".{field} = {value}" for field, value in fields.items())
    return f'{{"{call.name_of(parameter)}", {values}}}'


def _core_argument(call: Call, parameter: Parameter) -> str:
    if parameter.name == "layout":
        return "BLASGPU_COL_MAJOR"
    if isinstance(parameter, Size) and parameter not in call.inputs:
        return f"r.sizes[{_size_index(call, parameter.name)}]"
    if isinstance(parameter, Scalar) and parameter.name == "beta" and not call.has_beta:
        return f"&(const {ELEMENT[parameter.type]}){{1}}"
    operand = f"r.operands[{_operand_index(call, parameter.name)}]"
    if isinstance(parameter, Flag | Size):
        return f"{operand}.integer"
    if isinstance(parameter, Scalar) and _is_by_value(parameter):
        return f"*(const {ELEMENT[parameter.type]} *){operand}.data"
    if isinstance(parameter, Vector):
        return f"{operand}.data, 1"
    if isinstance(parameter, Matrix) and parameter.stride:
        return f"{operand}.data, {operand}.integer"
    return f"{operand}.data"


def _core_call(call: Call, routine: Routine) -> str:
    arguments = ",\n        ".join(_core_argument(call, p) for p in routine.parameters)
    return f"blasgpu_{routine.name}(call->context,\n        {arguments})"


def _function(call: Call) -> str:
    descriptions = ",\n        ".join(_description(call, p) for p in _operands(call))
    status = _core_call(call, call.routine)
    if twin := _twin(call):
        status = f"r.has_device_scalar ? {_core_call(call, twin)} : {status}"
    return f"""\
static void command_{call.routine.name}(const mex_call *call) {{
    static const parameter parameters[MAX_PARAMETERS] = {{
        {descriptions}}};
    routine_call r;
    read_arguments(&r, call, parameters);
    lend_arrays(&r);
    return_results(&r, {status});
}}
"""


def _row(call: Call) -> str:
    most = len(call.inputs)
    least = most - bool(call.optional) - bool(call.partner)
    counts = f"{least}, {most}, {len(call.outputs)}"
    usage = call.names_of(call.inputs)
    return f'    {{"{call.function}", command_{call.routine.name}, {counts}, "{usage}"}},'


def files() -> dict[str, str]:
    lines = [
        f"/* {NOTICE} */",
        '#include "blas/routine.h"\n',
        *map(_function, CALLS),
        "PRIVATE const command routine_commands[] = {",
        *map(_row, CALLS),
        "    {.name = NULL},",
        "};\n",
    ]
    return {"routine_table.c": "\n".join(lines)}
