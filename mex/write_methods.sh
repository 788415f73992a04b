# Part of build_gateway.sh. Gives device arrays their methods, in the folder that is being staged.
#
# A method comes from the first of these that has its name:
#   - +blasgpu/array.m itself, for the classdef only
#   - a function file in methods/
#   - a row of a table of commands in the C sources
#   - a name in methods/round_trips.txt
# shellcheck shell=sh disable=SC2154

# Only a host logical can be a condition, or a mask for a host array, in place of a classdef object.
conditions='all and any eq ge gt isfinite isinf isnan le logical lt ne not or xor'

# Of the rows in the tables of commands: those that are $1 and then an identifier.
command_names() {
    cat "$work"/compile/*.c "$work"/compile/*/*.c |
        sed -n '/_commands\[\] = {/,/};/p' | grep -o '{"[^"]*",' |
        sed -n "s/^{\"$1\([A-Za-z][A-Za-z0-9_]*\)\",/\1/p"
}

method_commands() {
    command_names '' | grep -vx -e '.*_cu' -e gpuArray -e subsdelete
}

method_files() {
    find "$sources/methods" -name '*.m' 2>/dev/null | sed 's|.*/||; s|\.m$||' | sort
}

round_trips() {
    sed 's/#.*//' "$sources/methods/round_trips.txt" 2>/dev/null | tr -s ' \t' '\n' | grep . || :
}

# Prints the function $1, whose results are those of the expression $2, unless $work/taken has it.
forwarder() {
    if grep -qx "$1" "$work/taken"; then return; fi
    echo "$1" >>"$work/taken"
    printf 'function varargout = %s(varargin)\n    [varargout{1:nargout}] = %s;\nend\n\n' "$1" "$2"
}

gateway_call() { echo "blasgpu.internal.gateway('$1', ${2:-varargin{:\}})"; }
round_trip_call() { echo "blasgpu.internal.round_trip('$1', varargin{:})"; }

instance_methods() {
    # Indexing inside a class's own method would not reach its subsref, so these live in a package.
    for name in $(method_files); do
        forwarder "$name" "blasgpu.internal.operations.${name}_method(varargin{:})"
    done
    for name in $(method_commands); do
        call=$(gateway_call "$name")
        case " $conditions " in
            *" $name "*) call=$(gateway_call 'as a condition' "$call") ;;
        esac
        forwarder "$name" "$call"
    done
    for name in $(round_trips); do forwarder "$name" "$(round_trip_call "$name")"; done
}

static_methods() {
    for name in $(command_names 'blasgpu\.array\.'); do
        forwarder "$name" "$(gateway_call "blasgpu.array.$name")"
    done
}

# MATLAB calls zerosLike(G, ...) for zeros(..., 'like', G).
like_methods() {
    for name in $(command_names 'blasgpu\.array\.' | grep -vx colon); do
        forwarder "$(echo "$name" | tr '[:upper:]' '[:lower:]')Like" \
            "$(gateway_call "blasgpu.array.$name" "varargin{2:end}, 'like', varargin{1}")"
    done
}

write_classdef_methods() {
    class=+blasgpu/array.m
    sed -n 's/^        function \(.* = \)\{0,1\}\([A-Za-z0-9_]*\)(.*/\2/p' $class >"$work/taken"
    for kind in instance static like; do
        "${kind}_methods" | sed 's/^./        &/' >"$work/methods"
        sed -i "/% The build adds the $kind methods here/r /dev/stdin" $class <"$work/methods"
    done
    mkdir -p "$internal/+operations"
    for name in $(method_files); do
        # Under its own name it would hide the host's function from itself, and Octave would warn.
        sed "1s/\\b$name(/${name}_method(/" "$sources/methods/$name.m" \
            >"$internal/+operations/${name}_method.m"
    done
}

# The oct-file installs the commands itself.
write_native_methods() {
    class=$for_octave/@gpuArray
    mkdir -p "$class"
    for name in $(method_files); do
        cp --no-preserve=mode "$sources/methods/$name.m" "$class"
    done
    { method_files && method_commands; } >"$work/taken"
    for name in $(round_trips); do
        grep -qx "$name" "$work/taken" ||
            forwarder "$name" "$(round_trip_call "$name")" >"$class/$name.m"
    done
}
