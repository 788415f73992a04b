"""`pyblasgpu run` starts a program as a shell would, but for LD_PRELOAD."""

import os
import shutil
import signal
import subprocess
import tempfile

import pytest
from c.installation import CC, NO_GPU, ROOT, execute
from compat.preloading import PROGRAMS, RUN

import pyblasgpu
from pyblasgpu._cli import run as _run

ON_CPU = {"BLASGPU_BACKEND": "cpu"}  # so that `run` has nothing to say


def test_arguments_and_streams_are_passed_on():
    arguments = ["--help", "--", "", "two words", "*"]
    command = [*RUN, "sh", "-c", 'cat; printf "[%s]" "$@"; echo oh >&2; exit 42', "sh", *arguments]
    result = subprocess.run(
        command, cwd=ROOT, input="in", capture_output=True, text=True, env=os.environ | ON_CPU
    )
    assert (result.returncode, result.stderr) == (42, "oh\n")
    assert result.stdout == "in" + "".join(f"[{argument}]" for argument in arguments)


def test_the_dashes_may_be_left_out():
    assert execute(*RUN[:-1], "printf", "%s", "-h").stdout == "-h"


def test_the_program_takes_over_the_process_and_its_signals():
    command = [*RUN, "sh", "-c", "echo $$; exec sleep 60"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert int(process.stdout.readline()) == process.pid
        process.terminate()
        assert process.wait() == -signal.SIGTERM


@pytest.mark.parametrize("ignoring", ["", "trap '' INT HUP;"])
def test_signal_dispositions_are_the_callers(ignoring):
    shell = "sh", "-c", f'{ignoring} exec "$@"', "sh"
    report = "grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"
    assert execute(*shell, *RUN, *report).stdout == execute(*shell, *report).stdout


@pytest.mark.parametrize("locale", [[], ["LC_CTYPE=C"]])
def test_only_ld_preload_is_added_to_the_environment(library, locale):
    start = "env", "-u", "LANG", "-u", "LC_ALL", "-u", "LC_CTYPE", "-u", "LD_PRELOAD", *locale
    before, after = (
        set(execute(*start, *run, "env", "-0").stdout.split("\0")) for run in ((), RUN)
    )
    assert before ^ after == {f"LD_PRELOAD={library}"}


def test_other_preloads_stay_and_ours_is_there_once(library):
    show = "sh", "-c", 'printf %s "$LD_PRELOAD"'
    output = execute(*RUN, *RUN, *show, LD_PRELOAD="libm.so.6 libdl.so.2").stdout
    assert output == f"{library}:libm.so.6:libdl.so.2"
    assert _run.preload_list(f"first.so:/old/{library.name}") == f"first.so:{library}"


@pytest.mark.parametrize("name", ["two words", "a:b"])
def test_any_installation_folder_will_do(library, tmp_path, monkeypatch, name):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "libblasgpu.so.1").symlink_to(library.with_name("libblasgpu.so.1"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(_run, "COMPAT_LIBRARY", folder / library.name)
    shutil.copy(library, folder)
    assert _run.preload_list("") == _run.preload_list("")

    program = tmp_path / "program"
    # It has no run path, so it starts only if the preload works.
    execute(*CC, PROGRAMS / "no_handlers.c", library, "-o", program)
    assert execute(program, LD_PRELOAD=_run.preload_list(""), **NO_GPU).stdout == "10 17 5\n"


def test_a_link_that_others_could_replace_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    library = tmp_path / "my library.so"
    library.touch()
    os.chmod(_run.loadable_path(library).parent, 0o777)
    with pytest.raises(PermissionError, match="others could change"):
        _run.loadable_path(library)


def test_programs_without_blas_are_unharmed(tmp_path):
    (tmp_path / "static.c").write_text("int main(void) { return 3; }\n")
    execute(*CC, "-static", tmp_path / "static.c", "-o", tmp_path / "static")
    script = f"yes | head -1; {tmp_path}/static; echo $?; grep -o 'libblasgpu.*' /proc/self/maps"
    result = execute(*RUN, "sh", "-c", script, **ON_CPU)
    assert result.stderr == ""
    assert list(dict.fromkeys(result.stdout.split())) == ["y", "3", "libblasgpu_compat.so"]


@pytest.mark.parametrize(
    ("command", "variables", "status", "words"),
    [
        ([], {}, 1, "name a program"),
        (["no-such-program"], {}, 127, "cannot run no-such-program: No such file"),
        (["./README.md"], {}, 126, "cannot run ./README.md: Permission denied"),
        (["echo"], {"BLASGPU_BACKEND": "abacus"}, 1, 'BLASGPU_BACKEND is "abacus", but must be'),
        (["echo"], {"BLASGPU_MEMORY_LIMIT": "lots"}, 1, 'BLASGPU_MEMORY_LIMIT is "lots"'),
        (["echo"], {"BLASGPU_BACKEND": "cuda", **NO_GPU}, 1, "BLASGPU_BACKEND is cuda, but"),
    ],
)
def test_errors_come_before_the_program_starts(command, variables, status, words):
    result = execute(*RUN, *command, check=False, **variables)
    assert (result.returncode, result.stdout) == (status, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"pyblasgpu run: {words}")


def test_without_a_usable_gpu_one_line_says_why(caller):
    result = execute(*RUN, caller(), "large", "large", **NO_GPU)
    assert result.stdout == execute(caller(), "large", "large").stdout
    (line,) = result.stderr.splitlines()
    has_driver = "no NVIDIA driver" not in pyblasgpu.info()["gpu_problem"]
    assert line.startswith("pyblasgpu run: there is no usable GPU")
    assert ("CUDA_VISIBLE_DEVICES" if has_driver else "no NVIDIA driver is installed") in line


def test_the_library_does_not_repeat_the_warning(caller, old_driver):
    variables = {"OPENBLAS_NUM_THREADS": 1, **old_driver}
    (line,) = execute(*RUN, caller(), "large", "large", **variables).stderr.splitlines()
    assert line.startswith("pyblasgpu run: this machine's NVIDIA GPU is unusable")
    assert "supports CUDA 11.4" in line


def test_with_a_gpu_it_says_nothing(gpu):
    assert execute(*RUN, "true").stderr == ""
    result = execute(*RUN, "true", check=False, BLASGPU_DEVICE=999)
    assert result.returncode == 1 and "BLASGPU_DEVICE" in result.stderr
