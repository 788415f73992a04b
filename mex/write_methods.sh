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
    find "$sources/methods" -name '*.m' | sed 's|.*/||; s|\.m$||' | sort
}

round_trips() {
    sed 's/#.*//' "$sources/methods/round_trips.txt"
}

is_taken() {
    case $taken in *" $1 "*) return 0 ;; *) return 1 ;; esac
}

# Prints the function $1, whose results are those of the expression $2, unless that name is taken.
forwarder() {
    if is_taken "$1"; then return; fi
    taken="$taken$1 "
    printf 'function varargout = %s(varargin)\n    [varargout{1:nargout}] = %s;\nend\n\n' "$1" "$2"
}

gateway=blasgpu.internal.gateway

# With no cell arrays to pack, a small call takes a tenth less time.
binary_operator() {
    taken="$taken$1 "
    printf "function C = %s(A, B)\n    C = $gateway('%s', A, B);\nend\n\n" "$1" "$1"
}

round_trip() { forwarder "$1" "blasgpu.internal.round_trip('$1', varargin{:})"; }

instance_methods() {
    for name in plus minus times rdivide mtimes; do binary_operator $name; done
    # Indexing inside a class's own method would not reach its subsref, so these live in a package.
    for name in $(method_files); do
        forwarder "$name" "blasgpu.internal.operations.${name}_method(varargin{:})"
    done
    for name in $(method_commands); do
        call="$gateway('$name', varargin{:})"
        case " $conditions " in
            *" $name "*) call="$gateway('as a condition', $call)" ;;
        esac
        forwarder "$name" "$call"
    done
    for name in $(round_trips); do round_trip "$name"; done
}

static_methods() {
    for name in $(command_names 'blasgpu\.array\.'); do
        forwarder "$name" "$gateway('blasgpu.array.$name', varargin{:})"
    done
}

# MATLAB calls zerosLike(G, ...) for zeros(..., 'like', G).
like_methods() {
    for name in $(command_names 'blasgpu\.array\.' | grep -vx colon); do
        forwarder "$(echo "$name" | tr '[:upper:]' '[:lower:]')Like" \
            "$gateway('blasgpu.array.$name', varargin{2:end}, 'like', varargin{1})"
    done
}

write_classdef_methods() {
    class=+blasgpu/array.m
    taken=" $(sed -n 's/^        function \(.* = \)\{0,1\}\(\w*\)(.*/\2/p' $class | tr '\n' ' ')"
    for kind in instance static like; do
        "${kind}_methods" >"$work/methods"
        sed 's/^./        &/' "$work/methods" |
            sed -i "/% The build adds the $kind methods here/r /dev/stdin" $class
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
    cp --no-preserve=mode "$sources"/methods/*.m "$class"
    taken=" $({ method_files && method_commands; } | tr '\n' ' ')"
    for name in $(round_trips); do
        is_taken "$name" || round_trip "$name" >"$class/$name.m"
    done
}
