"""Which library gets each call of a C program. programs/traced_blas.c says what it receives."""

import shutil

import pytest
from c.installation import NO_GPU, compiler_finds, execute
from compat.preloading import forwarded, served, serving, under_run

EVERY_CALL = "small", "medium", "large", "small_cblas", "large_cblas", "add", "dot", "complain"
LARGE = "102 111 112 1000 1001 1002 0.5 1003 1004 {beta} 1005"
OWN_LARGE = "own dgemm_ NT 1000 1001 1002 0.5 2 1003 3 1004 {beta} 1005"
OLDER_WHEELS = "-DWIDE", "-Ddgemm_=dgemm_64_", "-Dcblas_dgemm=cblas_dgemm64_"
FALLBACK = "blasgpu: dgemm_ falls back to the program's own BLAS: "


@pytest.mark.parametrize(
    "flags", [(), ("-DWIDE",), ("-DINTEL",), ("-Wl,-z,now,-z,relro",), ("-fno-plt", "-fPIC")]
)
def test_without_a_gpu_every_call_arrives_as_it_was_made(caller, preloaded, flags):
    command = caller(*flags), *EVERY_CALL * 2, "illegal", "fork"
    result = preloaded(*command)
    assert result.stdout == execute(*command).stdout
    assert result.stdout.count("own ") == 2 * 10 + 2
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("setting", "log"), [("", " 1"), (" ", "True"), ("'auto'", '"on"'), (" AUTO\n", "YES\r")]
)
def test_the_log_says_what_was_forwarded(caller, preloaded, setting, log):
    result = preloaded(caller(), "small", "add", "large", BLASGPU_LOG=log, BLASGPU_BACKEND=setting)
    assert forwarded(result.stderr) == [("dgemm_", "libown.so")] * 2
    assert result.stderr.startswith("dgemm_ m=2 n=3 k=4: forwarded to /")


@pytest.mark.parametrize("log", ["0", "Off", "no\r", '"false"'])
def test_the_log_can_be_turned_off(caller, preloaded, log):
    assert preloaded(caller(), "small", "large", BLASGPU_LOG=log).stderr == ""


def test_a_damaged_tuning_file_is_named_once_and_harms_no_call(caller, preloaded, tmp_path):
    (file := tmp_path / "tuning.ini").write_text("version = 3")
    command = caller(), "small", "large", "large"
    result = preloaded(*command, BLASGPU_TUNING=file)
    assert result.stdout == execute(*command).stdout
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"blasgpu: the tuning file {file} is ignored") and "newer" in line


def test_the_core_is_opened_only_for_a_large_call(caller, preloaded):
    output = preloaded(caller(), "small", "medium", "add", "core", "large", "core").stdout
    assert [line for line in output.splitlines() if "core" in line] == ["core = 0", "core = 1"]


def test_a_named_back_end_serves_every_routine_but_no_auxiliary(caller, library, backend):
    calls = "small", "small_cblas", "add", "dot", "complain"
    result = execute(caller(), *calls, LD_PRELOAD=library, BLASGPU_BACKEND=backend, BLASGPU_LOG=1)
    assert served(result.stderr, backend) == ["dgemm", "dgemm", "daxpy", "zdotc"]
    lines = result.stdout.splitlines()
    assert lines[:2] == ["c = 17"] * 2 and lines[2].startswith("y = 3.5,")
    assert lines[3:] == [
        "dot = 9 0",
        "own xerbla_ DGEQRF 4",
        "own cblas_xerbla 5 cblas_mine text 6 7.5",
    ]


def test_our_own_complaints_do_not_go_to_a_handler_that_may_stop_the_program(caller, preloaded):
    result = preloaded(caller(), "complain", "illegal", BLASGPU_BACKEND="cpu")
    assert result.stdout.splitlines()[2:] == ["c = 5"]
    assert result.stderr.startswith("blasgpu: argument 8 of DGEMM is illegal: lda is 999")


@pytest.mark.parametrize("convention", ["-DWIDE", "-DINTEL"])
def test_a_named_back_end_leaves_vectors_to_a_blas_of_another_kind(caller, preloaded, convention):
    calls = "small", "small_cblas", "add", "dot"
    assert preloaded(caller(convention), *calls, BLASGPU_BACKEND="cpu").stdout.splitlines() == [
        *["c = 17"] * 2,
        *execute(caller(convention), "add", "dot").stdout.splitlines(),
    ]


@pytest.mark.parametrize("flags", [(), ("-DWIDE",), OLDER_WHEELS])
def test_only_large_calls_are_offered(caller, on_stand_in, flags):
    result = on_stand_in(caller(*flags), "medium", "large", "large_cblas", STAND_IN="serves")
    own, _, *rest = result.stdout.splitlines()
    assert own.startswith("own dgemm_ NT 130")
    assert rest == [f"core is offered {LARGE.format(beta=0)}", "c = 7"] * 2


@pytest.mark.parametrize(
    ("behaviour", "call", "beta"), [("fails", "update", 1), ("fails late", "large", 0)]
)
def test_a_failure_that_lost_nothing_falls_back(caller, on_stand_in, behaviour, call, beta):
    result = on_stand_in(caller(), call, call, STAND_IN=behaviour)
    assert result.stdout.splitlines()[1::3] == [OWN_LARGE.format(beta=beta)] * 2
    assert result.stderr == f"{FALLBACK}the GPU fell off the bus\n"


@pytest.mark.parametrize(("setting", "role"), [("auto", "is offered"), ("cpu", "must serve")])
def test_a_call_from_within_the_core_is_forwarded(caller, on_stand_in, setting, role):
    result = on_stand_in(caller(), "large", STAND_IN="calls back", BLASGPU_BACKEND=setting)
    assert result.stdout.splitlines() == [
        f"core {role} {LARGE.format(beta=0)}",
        OWN_LARGE.format(beta=0),
        "c = -1",
    ]


def test_the_cores_floating_point_exceptions_stay_hidden(caller, on_stand_in):
    assert on_stand_in(caller(), "large", "flags", STAND_IN="serves").stdout.endswith(
        "invalid = 0\n"
    )


def test_a_threads_context_ends_with_it(caller, on_stand_in):
    output = on_stand_in(caller(), "threads", STAND_IN="serves").stdout
    assert output.count("c = 7") == output.count("core destroys a context") == 4


def test_a_missing_core_falls_back(caller, library, tmp_path):
    result = execute(caller(), "large", LD_PRELOAD=shutil.copy(library, tmp_path))
    assert result.stdout.startswith(OWN_LARGE.format(beta=0))
    assert result.stderr.startswith(f"{FALLBACK}libblasgpu.so.1: ")


def test_two_copies_of_the_library_do_not_pass_a_call_round(compiled, caller, library, tmp_path):
    command = compiled("plugin_host"), caller("-shared", "-fPIC"), "large"
    (tmp_path / "libblasgpu.so.1").symlink_to(library.with_name("libblasgpu.so.1"))
    both = f"{library}:{shutil.copy(library, tmp_path)}"
    assert execute(*command, LD_PRELOAD=both, **NO_GPU).stdout == execute(*command).stdout


@pytest.mark.parametrize(
    "steps",
    [
        "one:small two:small one:add two:add one:large two:large one:complain two:complain",
        "one:small one:add one:close two:small two:add two:close one:small one:add",
        "one:open two:global one:small two:small one:add",
        "two:global one:small one:add",
    ],
)
def test_each_plug_in_gets_the_blas_that_it_would_have_had(compiled, caller, preloaded, steps):
    command = [compiled("plugin_host")]
    for name, what in (step.split(":") for step in steps.split()):
        command += [caller("-shared", "-fPIC", blas=name), what]
    expected = execute(*command).stdout
    assert "unloaded = 0" not in expected
    assert preloaded(*command).stdout == expected
    log = preloaded(*command, BLASGPU_LOG=1).stderr
    assert len(forwarded(log)) == expected.count("dgemm_") > 0


def test_a_caller_without_a_blas_gets_none_that_may_be_of_another_width(
    compiled, caller, preloaded
):
    def call_beside(*flags):
        one, two = caller("-shared", "-fPIC", *flags), caller("-shared", "-fPIC", blas="two")
        steps = one, "open", two, "open", compiled("caller", "-shared", "-fPIC"), "small"
        return preloaded(compiled("plugin_host"), *steps, check=False)

    assert call_beside().stdout.startswith("own dgemm_ NT 2 3 4 ")
    result = call_beside("-DWIDE")
    assert (result.returncode, result.stdout) == (1, "")
    assert "differ in the width of their integers" in result.stderr


def test_a_plug_in_that_is_linked_to_us_keeps_us(compiled, caller, library):
    ours = compiled("caller", "-shared", "-fPIC", library, f"-Wl,-rpath,{library.parent}")
    other = caller("-shared", "-fPIC")
    output = execute(compiled("plugin_host"), ours, "open", other, "open", ours, "small").stdout
    assert output == "c = 17\n"


def test_a_program_under_a_sanitizer_still_starts(caller, preloaded):
    if not compiler_finds("libasan.so"):
        pytest.skip("needs AddressSanitizer")
    command = caller("-fsanitize=address"), "small", "add"
    assert preloaded(*command).stdout == execute(caller(), "small", "add").stdout


def test_threads_and_children(caller, backend):
    """A child of a process that has used the GPU cannot, and so has the program's own BLAS."""
    result = under_run(caller(), "threads", "large_cblas", "fork", **serving(backend))
    child = ["c = 3006"] if backend == "cpu" else [OWN_LARGE.format(beta=0), "c = -1"]
    assert result.stdout.splitlines() == [*["c = 3006"] * 5, *child, "status = 0"]
    assert len(served(result.stderr, backend)) == 5 + (backend == "cpu")


def test_auto_gives_the_gpu_only_what_is_large_and_legal(caller, gpu):
    result = under_run(caller(), "small", "add", "update", "illegal")
    assert served(result.stderr, gpu) == ["dgemm"]
    assert forwarded(result.stderr) == [("dgemm_", "libown.so")] * 2
    assert "c = 3011\nown dgemm_ NT 1000 1001 1002 0.5 2 999" in result.stdout
