"""`pyblasgpu mex` and build_blasgpu.m make a self-contained folder, and harm nothing in it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import pyblasgpu
from pyblasgpu._core.installation import NATIVE_DIR

MEX_SOURCES = Path(__file__).resolve().parents[2] / "mex"
INTERNAL = Path("+blasgpu", "+internal")
AWKWARD_NAME = "it's a $HOME (copy) *"

pytestmark = pytest.mark.usefixtures("mex_command")


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def only_error_line(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("pyblasgpu mex: ")
    return line


def assert_works_alone(octave, folder):
    """Runs a product, and checks that each of our libraries was loaded from `folder`."""
    code = """
        disp(sgemm_cu(0, 0, 1, 2, [1 2], [3; 4], 5)); disp(blasgpu.last_kernel());
        assert(ddot_cu([1 2], [3 4]) == 11);
        assert(gather(trace(blasgpu.array(eye(2)))) == 2);
        disp(fileread('/proc/self/maps'));
    """
    result = octave(code, folder, BLASGPU_BACKEND="cpu", LD_LIBRARY_PATH=NATIVE_DIR / "lib")
    assert result.stdout.splitlines()[:2] == ["21", "cpu sgemm openblas"]
    assert f"{folder / INTERNAL}/libblasgpu.so.1" in result.stdout
    assert str(NATIVE_DIR) not in result.stdout


@pytest.fixture
def copy_of_gateway(gateway, tmp_path):
    return Path(shutil.copytree(gateway, tmp_path / "copy"))


@pytest.fixture
def instant_build(gateway, classdef_gateway, tmp_path_factory):
    """Variables under which mkoctfile only copies the gateway, for tests of the later steps."""
    folder = tmp_path_factory.mktemp("instant")
    built = f"'{gateway / INTERNAL}/gateway.oct' '{gateway}/+blasgpu/array.oct'"
    copy = f"cp {built} '{classdef_gateway / INTERNAL}/gateway.mex' ."
    write_program(folder / "mkoctfile", f"case $1 in -c | -p) ;; *) {copy} ;; esac")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def fake_matlab(tmp_path):
    """A bin folder whose mex records its arguments, and compiles against Octave's mex.h.

    It shows that the arguments make sense to a compiler, not that MATLAB accepts them.
    """
    folder = tmp_path / "MATLAB R2099a" / "bin"
    include = subprocess.check_output(["mkoctfile", "-p", "OCTINCLUDEDIR"], text=True).strip()
    write_program(folder / "matlab", "exit 1")
    write_program(folder / "mexext", "echo mexa64")
    write_program(
        folder / "mex",
        f"""
        printf '%s\\n' "$@" >"$0.arguments"
        CFLAGS=-fPIC LDFLAGS=-shared rest=
        while [ $# -gt 0 ]; do
            case $1 in
                -R201[78]?) ;;
                -output) shift; name=$1 ;;
                *FLAGS=*) eval "${{1%%=*}}=\\"${{1#*=}}\\"" ;;
                *) rest="$rest $1" ;;
            esac
            shift
        done
        exec gcc -I'{include}' $CFLAGS $LDFLAGS -o "$name.mexa64" $rest
        """,
    )
    return folder


def test_the_folder_can_have_any_name_and_can_move(mex_command, octave, gateway, tmp_path):
    scratch = tmp_path / "scratch space"
    scratch.mkdir()
    result = mex_command("--out", f"a/{AWKWARD_NAME}", cwd=tmp_path, TMPDIR=scratch)

    assert (result.returncode, result.stderr) == (0, "")
    built = tmp_path / "a" / AWKWARD_NAME
    quoted = str(built).replace("'", "''")
    assert f"addpath('{quoted}')" in result.stdout
    assert not any(scratch.iterdir())
    assert files_in(built) == files_in(gateway)
    assert not any(path.is_symlink() for path in built.rglob("*"))
    assert files_in(built / INTERNAL / "openblas") == files_in(NATIVE_DIR / "lib" / "openblas")
    assert_works_alone(octave, built.rename(tmp_path / "somewhere else"))


def test_rebuilding_replaces_only_its_own_files(
    mex_command, octave, copy_of_gateway, instant_build
):
    folder = copy_of_gateway
    expected = files_in(folder)
    theirs = {Path("notes.txt"), Path("my_cu.m"), Path("+blasgpu/mine.m"), INTERNAL / "mine.txt"}
    for path in theirs:
        (folder / path).write_text("% mine\n")
    (folder / "sgemm_cu.m").write_text("% from an older version\n")
    (folder / "retired_cu.m").write_text("% from an older version\n")
    with (folder / INTERNAL / "installed_files.txt").open("a") as manifest:
        manifest.write("retired_cu.m\n")

    with (folder / INTERNAL / "libblasgpu.so.1").open("rb") as in_use:
        result = mex_command("--out", folder, "--for", "octave", **instant_build)
        assert os.fstat(in_use.fileno()).st_nlink == 0, "a library in use was overwritten in place"

    assert result.returncode == 0, result.stderr
    assert files_in(folder) == expected | theirs
    assert all((folder / path).read_text() == "% mine\n" for path in theirs)
    assert_works_alone(octave, folder)


@pytest.mark.parametrize("name", ["sgemm_cu.m", "sgemm_cu.mexa64"])
def test_someone_elses_sgemm_cu_stops_the_build(mex_command, instant_build, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert str(tmp_path / name) in only_error_line(mex_command("--out", tmp_path, **instant_build))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_out_must_not_be_a_file(mex_command, instant_build, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "cannot write" in only_error_line(
        mex_command("--out", tmp_path / "file", **instant_build)
    )
    assert (tmp_path / "file").read_text() == "mine"


def test_either_kind_of_value_replaces_the_other(
    mex_command, octave, copy_of_gateway, gateway, classdef_gateway, instant_build
):
    kinds = [("classdef", classdef_gateway, "blasgpu.array"), ("native", gateway, "gpuArray")]
    for value, model, name in kinds:
        result = mex_command("--out", copy_of_gateway, "--value", value, **instant_build)
        assert result.returncode == 0, result.stderr
        assert files_in(copy_of_gateway) == files_in(model)
        assert octave("disp(class(blasgpu.array(1)))", copy_of_gateway).stdout == f"{name}\n"


def test_a_second_build_in_one_session_is_refused(octave, gateway, copy_of_gateway):
    code = """
        G = gpuArray(2); clear functions;
        try, addpath(getenv('OTHER')); blasgpu.info(); catch failure, disp(failure.message); end
        disp(G + 1);
    """
    lines = octave(code, gateway, OTHER=copy_of_gateway).stdout.splitlines()
    assert lines[-2:] == ["blasgpu: another build is loaded; restart Octave", "3"]


def test_a_failed_compilation_shows_why_and_changes_nothing(mex_command, copy_of_gateway):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in copy_of_gateway.rglob("*")}

    before = snapshot()
    result = mex_command(
        "--out",
        copy_of_gateway,
        "--for",
        "octave",
        CFLAGS="-fno-such-option",
        CXXFLAGS="-fno-such-option",
    )

    *compiler_output, last_line = result.stderr.splitlines()
    assert result.returncode == 1
    assert "-fno-such-option" in "".join(compiler_output)
    assert "could not build the gateway" in last_line
    assert snapshot() == before


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "neither"),
        (["--for", "octave"], "mkoctfile is not on PATH"),
        (["--for", "matlab"], "mex is not on PATH"),
    ],
)
def test_a_missing_compiler_gets_one_line(mex_command, tmp_path, arguments, expected):
    write_program(tmp_path / "texlive" / "mex", "echo This is TeX")
    result = mex_command("--out", tmp_path / "out", *arguments, PATH=tmp_path / "texlive")
    assert expected in only_error_line(result)
    assert not (tmp_path / "out").exists()


def test_one_folder_serves_matlab_and_octave(
    mex_command, octave, fake_matlab, instant_build, tmp_path
):
    links = tmp_path / "links"
    links.mkdir()
    (links / "matlab").symlink_to(fake_matlab / "matlab")
    out = tmp_path / "out"

    result = mex_command("--out", out, PATH=f"{links}{os.pathsep}{instant_build['PATH']}")

    assert result.returncode == 0, result.stderr
    assert "Built for Octave and MATLAB" in result.stdout
    assert "-R2018a" in (fake_matlab / "mex.arguments").read_text().splitlines()
    headers = subprocess.check_output(
        ["readelf", "-d", out / INTERNAL / "gateway.mexa64"], text=True
    )
    assert "[$ORIGIN]" in headers
    assert "[libblasgpu.so.1]" in headers
    # MATLAB's path gets nothing but the _cu functions, even through genpath.
    others = {path.name for path in out.iterdir() if not path.name.endswith("_cu.m")}
    assert others == {"+blasgpu", "PKG_ADD", "PKG_DEL"}
    assert mex_command("--out", out, "--for", "octave", **instant_build).returncode == 0
    assert (out / INTERNAL / "gateway.mexa64").exists()
    assert_works_alone(octave, out)


def test_an_installed_package_uses_its_own_sources(mex_command, octave, instant_build, tmp_path):
    site = tmp_path / "site packages"
    leave_out = shutil.ignore_patterns("_native", "mex", "__pycache__")
    shutil.copytree(Path(pyblasgpu.__file__).parent, site / "pyblasgpu", ignore=leave_out)
    native = shutil.copytree(NATIVE_DIR, site / "pyblasgpu" / "_native", ignore=leave_out)
    arguments = ["--out", tmp_path / "out", "--for", "octave"]
    assert "reinstall" in only_error_line(mex_command(*arguments, cwd=site, PYTHONPATH=site))

    shutil.copytree(MEX_SOURCES, native / "mex")
    result = mex_command(*arguments, cwd=site, PYTHONPATH=site, **instant_build)

    assert result.returncode == 0, result.stderr
    shutil.rmtree(site)
    assert_works_alone(octave, tmp_path / "out")


def exports(folder):
    binary = folder / INTERNAL / "gateway.mex"
    listing = subprocess.check_output(["nm", "-D", "--defined-only", binary], text=True)
    return {line.split()[-1] for line in listing.splitlines()}


def test_only_the_entry_point_is_exported(classdef_gateway):
    assert {name for name in exports(classdef_gateway) if name[0] != "_"} == {"mexFunction"}


def test_the_oct_file_keeps_clear_of_octaves_mex_interface(gateway):
    symbols = subprocess.check_output(["nm", "-D", gateway / INTERNAL / "gateway.oct"], text=True)
    names = {line.split()[-1] for line in symbols.splitlines()}
    assert {"Ggateway", "Garray"} < names
    assert {name for name in names if name.startswith(("mx", "mex"))} == set()


@pytest.mark.second_tier
def test_a_compiler_without_interleaved_arrays_gets_separate_ones(mex_command, octave, tmp_path):
    write_program(
        tmp_path / "bin" / "mkoctfile",
        f"""
        case $1 in -R20*) echo "unknown option $1" >&2; exit 1 ;; esac
        exec '{shutil.which("mkoctfile")}' "$@"
        """,
    )
    arguments = ["--out", tmp_path / "out", "--for", "octave", "--value", "classdef"]
    search_path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"

    insisted = mex_command(*arguments, "--complex", "interleaved", PATH=search_path)
    assert insisted.returncode == 1
    assert "unknown option -R2018a" in insisted.stderr

    result = mex_command(*arguments, PATH=search_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "__mx_has_interleaved_complex__" not in exports(tmp_path / "out")
    octave("assert(zgemm_cu(2, 0, 1, 0, [1i; 2], [3; 4i]) == 5i)", tmp_path / "out")


def test_building_from_the_prompt_with_an_installed_core(octave, tmp_path):
    code = """
        cd(getenv('WORK'));
        addpath(build_blasgpu(getenv('OUT'), 'Prefix', getenv('CORE'), ...
                              'value', 'classdef', 'complex', 'separate'));
        disp(sgemm_cu(0, 0, 1, 0, 2, 3));
    """
    result = octave(
        code, MEX_SOURCES, WORK=tmp_path, OUT=AWKWARD_NAME, CORE=NATIVE_DIR, CFLAGS="-O0"
    )
    assert result.stdout == "6\n"
    assert_works_alone(octave, (tmp_path / AWKWARD_NAME).rename(tmp_path / "moved"))


def test_building_from_the_prompt_drives_cmake_under_tcsh(octave, tmp_path):
    # Like MATLAB's, this system runs the user's own shell.
    (tmp_path / "system.m").write_text("""
        function varargout = system(command)
            setenv('COMMAND', command);
            [varargout{1:max(nargout, 1)}] = builtin('system', 'exec tcsh -f -c "$COMMAND"');
        end
    """)
    # The real build takes minutes, so this cmake installs the core that is already built.
    write_program(
        tmp_path / "bin" / "cmake",
        """
        echo "$*" >>"$0.calls"
        if [ "$1" = --install ]; then mkdir -p "$4" && cp -R "$CORE"/* "$4"; fi
        """,
    )
    out = tmp_path / "out!put"
    scratch = tmp_path / "scratch!pad"
    scratch.mkdir()
    result = octave(
        "build_blasgpu('~/out!put')",
        MEX_SOURCES,
        tmp_path,
        HOME=tmp_path,
        CFLAGS="-O0",
        CXXFLAGS="-O0",
        CORE=NATIVE_DIR,
        TMPDIR=scratch,
        PATH=f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}",
    )

    assert f"addpath('{out}')" in result.stdout
    configure, build, install = (tmp_path / "bin" / "cmake.calls").read_text().splitlines()
    assert configure.startswith(f"-S {MEX_SOURCES.parent / 'cuda_src'} -B ")
    assert "-DCMAKE_INSTALL_LIBDIR=lib" in configure
    assert build.startswith("--build")
    assert install.startswith("--install")
    assert not any(scratch.iterdir())
    assert_works_alone(octave, out)


def test_errors_from_the_prompt(octave, tmp_path):
    write_program(tmp_path / "bin" / "cmake", "exit 1")
    (tmp_path / "old").mkdir()
    for name in ("lib", "include"):
        (tmp_path / "old" / name).symlink_to(NATIVE_DIR / name)
    code = """
        cd(getenv('WORK'));
        expect_error('blasgpu:argumentCount', 'OUT', @() build_blasgpu());
        expect_error('blasgpu:argumentCount', 'needs a value', @() build_blasgpu('out', 'prefix'));
        expect_error('blasgpu:type', 'OUT', @() build_blasgpu(1));
        expect_error('blasgpu:type', 'prefix', @() build_blasgpu('out', 'prefix', ''));
        expect_error('blasgpu:value', 'colour', @() build_blasgpu('out', 'colour', 'red'));
        expect_error('blasgpu:value', 'complex', @() build_blasgpu('out', 'complex', 'polar'));
        expect_error('blasgpu:value', 'classdef', @() build_blasgpu('out', 'value', 'other'));
        expect_error('blasgpu:build', 'no blasgpu core', @() build_blasgpu('out', 'prefix', '.'));
        expect_error('blasgpu:build', 'share/blasgpu', @() build_blasgpu('out', 'prefix', 'old'));
        setenv('PATH', fullfile(pwd(), 'bin'));
        expect_error('blasgpu:build', 'could not configure', @() build_blasgpu('out'));
        setenv('PATH', pwd());
        expect_error('blasgpu:build', 'cmake is not on PATH', @() build_blasgpu('out'));
    """
    octave(code, MEX_SOURCES, Path(__file__).resolve().parent / "support", WORK=tmp_path)
    assert not (tmp_path / "out").exists()
