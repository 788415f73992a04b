#!/bin/sh
# Compiles the gateway and installs it, with the functions and the core, as one movable folder.
# Both `pyblasgpu mex` and build_blasgpu.m run this script; it is not meant to be run by hand.
#
#   sh build_gateway.sh HOST VALUE COMPILER COMPLEX PREFIX OUT
#
#   HOST      octave or matlab
#   VALUE     what a device array is: native (an oct-file, for Octave only) or classdef (a MEX file)
#   COMPILER  absolute path of that host's mkoctfile or mex
#   COMPLEX   auto, interleaved or separate, for a MEX file
#   PREFIX    an installed core, with include/blasgpu.h, lib/libblasgpu.so.1 and share/blasgpu
#   OUT       the folder to make or update
#
# It is silent on success. After a failure, the last line on stderr says what went wrong.
set -eu
unset CDPATH

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

absolute() {
    case $1 in
        /*) printf '%s\n' "$1" ;;
        *) printf '%s\n' "$PWD/$1" ;;
    esac
}

[ $# -eq 6 ] || fail "usage: build_gateway.sh HOST VALUE COMPILER COMPLEX PREFIX OUT"
host=$1
value=$2
compiler=$3
complex=$4
prefix=$(absolute "$5")
out=$(absolute "$6")
sources=$(dirname "$(absolute "$0")")

core=libblasgpu.so.1
# The tables of routines and operators, and their .m files, which the core's build generates.
generated=$prefix/share/blasgpu/matlab
internal=+blasgpu/+internal
manifest=$internal/installed_files.txt
# PKG_ADD puts this on Octave's path. MATLAB never sees it, even through genpath.
for_octave=$internal/octave

# shellcheck source=mex/write_methods.sh
. "$sources/write_methods.sh"

# Options for the compiler, to be tried in turn. Interleaved arrays reach the core with no copy, so
# auto prefers them. A host that lacks them knows neither option, and keeps the parts separate.
case $complex in
    auto) apis='-R2018a none' ;;
    interleaved) apis=-R2018a ;;
    separate) apis='-R2017b none' ;;
    *) fail "complex must be auto, interleaved or separate, not '$complex'" ;;
esac

find_core() {
    for libdir in "$prefix/lib" "$prefix/lib64" "$prefix"/lib/*-linux-gnu; do
        if [ -f "$libdir/$core" ] && [ -f "$prefix/include/blasgpu.h" ]; then return; fi
    done
    fail "$prefix holds no blasgpu core: it needs lib/$core and include/blasgpu.h"
}

# mkoctfile and mex pass their arguments through a shell, each with its own quoting. So they are
# given only plain relative names, and $ORIGIN reaches the linker in a response file.
gather_sources() {
    mkdir "$work/compile"
    cd "$work/compile"
    cp -RL --no-preserve=mode "$sources"/src/* "$prefix"/include/blasgpu*.h "$generated"/*.c .
    sed -n 's/^PRIVATE const command \([a-z0-9_]*\)\[\] = {.*/TABLE(\1)/p' ./*.c ./*/*.c \
        >command_tables.h
    ln -s "$libdir/$core" libblasgpu.so
    # The old kind of run path outranks LD_LIBRARY_PATH, so the folder always uses its own core.
    # nodelete keeps the code mapped for the core's threads, even if the host drops the gateway.
    # shellcheck disable=SC2016
    echo '-rpath $ORIGIN --disable-new-dtags -z nodelete' >link_options
    # The host raises errors as C++ exceptions, which must be able to pass through C frames.
    flags='-std=c99 -fexceptions'
}

compile_classdef() {
    if [ "$host" = octave ]; then
        set -- --mex -o gateway.mex $flags -Wl,@link_options
    else
        set -- -output gateway "CFLAGS=\$CFLAGS $flags" 'LDFLAGS=$LDFLAGS -Wl,@link_options'
    fi
    for api in $apis; do
        # shellcheck disable=SC2086
        if TMPDIR=. "$compiler" ${api#none} "$@" -I. ./*.c ./*/*.c -L. -lblasgpu \
            >compiler.log 2>&1; then
            return
        fi
        [ -f first.log ] || mv compiler.log first.log
    done
    cat first.log >&2
    fail "$compiler could not build the gateway"
}

compile_native() {
    # Octave's headers take seconds to read, so the C++ is compiled as one file, beside the C.
    printf '#include "%s"\n' octave/*.cpp >all.cpp
    # For a function in an empty library, the loader goes on to the libraries that it needs.
    echo 'typedef int nothing;' >octave/empty.c
    # shellcheck disable=SC2016
    echo '-rpath $ORIGIN/+internal --disable-new-dtags --no-as-needed -l:gateway.oct' >array_options
    "$compiler" -c -I. -DIS_NATIVE_OCTAVE all.cpp >cxx.log 2>&1 &
    built=yes
    # shellcheck disable=SC2086
    printf '%s\n' ./*.c ./*/*.c |
        xargs -n 1 -P "$(nproc)" "$compiler" -c -I. -DIS_NATIVE_OCTAVE $flags >c.log 2>&1 || built=no
    wait $! || built=no
    if [ $built = yes ] &&
        TMPDIR=. "$compiler" -o gateway.oct ./*.o -Wl,@link_options -L. -lblasgpu >c.log 2>&1 &&
        TMPDIR=. "$compiler" -o array.oct empty.o -L. -Wl,@array_options >c.log 2>&1; then
        return
    fi
    cat c.log cxx.log >&2
    fail "$compiler could not build the gateway"
}

# A later Octave has some of these functions itself, and would warn that ours shadow them.
drop_what_octave_has() {
    library=$("$compiler" -p OCTINCLUDEDIR | sed 's|/include/octave-\(.*\)/octave$|/share/octave/\1/m|')
    for file in "$for_octave"/*.m; do
        for own in "$library"/*/"${file##*/}"; do
            if [ -f "$own" ]; then rm "$file"; fi
        done
    done
}

# Lays out the finished folder under $work/stage.
stage() {
    mkdir -p "$work/stage/$internal"
    cd "$work/stage"
    cp -R --no-preserve=mode "$sources/functions/." "$generated/functions/." .
    cp "$libdir/$core" "$internal"
    write_classdef_methods
    if [ "$value" = native ]; then
        cp -R --no-preserve=mode "$sources/octave" "$for_octave"
        mv "$for_octave"/PKG_* .
        drop_what_octave_has
        write_native_methods
        cp "$work/compile/gateway.oct" "$internal"
        # Octave prefers it to the classdef beside it, which only MATLAB then uses.
        cp "$work/compile/array.oct" +blasgpu
    else
        cp "$work"/compile/gateway.mex* "$internal"
    fi
    # The core looks for the bundled OpenBLAS beside its own file, and else uses the system's.
    if [ -d "$libdir/openblas" ]; then
        cp -RL --no-preserve=mode "$libdir/openblas" "$internal"
    fi
    find . -type f | sed 's|^\./||' | sort >"$work/new"
}

# Only files that an earlier build recorded in the manifest may be replaced, or run in place of ours.
check_destination() {
    if [ -f "$out/$manifest" ]; then cp "$out/$manifest" "$work/old"; else : >"$work/old"; fi
    while IFS= read -r file; do
        for found in "$out/$file" "$out/${file%.m}".mex* "$out/${file%.m}.oct"; do
            if [ -e "$found" ] || [ -L "$found" ]; then printf '%s\n' "${found#"$out"/}"; fi
        done
    done <"$work/new" >"$work/found"
    foreign=$(grep -vxF -f "$work/old" "$work/found" | head -n 1)
    [ -z "$foreign" ] ||
        fail "$out/$foreign is not from an earlier build; move it, or choose another folder"
}

# Which host the file $1 is for, or "both".
host_of() {
    case $1 in
        "$internal"/gateway.mex | *.oct | PKG_* | "$for_octave"/*) echo octave ;;
        "$internal"/gateway.mex?*) echo matlab ;;
        *) echo both ;;
    esac
}

install_files() {
    { mkdir -p "$out/$internal" && [ -w "$out" ]; } 2>/dev/null || fail "cannot write to $out"
    # Recorded first, so that an interrupted build can be repeated.
    sort -u "$work/old" "$work/new" >"$out/$manifest"
    # Writing into a library that a running host has loaded would crash it.
    cp -R --remove-destination "$work/stage/." "$out"

    # Remove what this build does not have. The other host's files stay, so one folder serves both.
    grep -vxF -f "$work/new" "$work/old" | while IFS= read -r file; do
        case $(host_of "$file") in
            both | "$host") rm -f "$out/$file" ;;
            *) printf '%s\n' "$file" ;;
        esac
    done >"$work/kept"
    sort "$work/new" "$work/kept" >"$out/$manifest"
}

find_core
[ -f "$generated/operator_table.c" ] ||
    fail "$generated is missing or old; build and install the core again"
work=$(absolute "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
gather_sources
"compile_$value"
stage
check_destination
install_files
