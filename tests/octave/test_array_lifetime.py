"""Device arrays in a long loop, across `clear`, in files, and at exit."""

from pathlib import Path

import pytest

SUPPORT = Path(__file__).resolve().parent / "support"
STALE = "expect_error('blasgpu:handle', 'has no memory', @() gather(G));"
REPORT_MEMORY = r"""
    blasgpu.synchronize(); s = blasgpu.memory_info();
    resident = regexp(fileread('/proc/self/status'), 'VmRSS:\s*(\d+)', 'tokens');
    fprintf('%d %d %s\n', s.allocated_bytes, s.pool_bytes, resident{1}{1});
"""


def runner(octave, folder, backend):
    def run(code, **options):
        return octave(code, folder, SUPPORT, BLASGPU_BACKEND=backend, **options)

    return run


@pytest.fixture
def session(octave, each_gateway, backend):
    return runner(octave, each_gateway, backend)


@pytest.fixture
def native(octave, gateway, backend):
    return runner(octave, gateway, backend)


@pytest.fixture
def classdef(octave, classdef_gateway, backend):
    return runner(octave, classdef_gateway, backend)


def assert_flat(reports):
    rounds = [map(int, line.split()) for line in reports.splitlines()]
    allocated, pool, resident_kb = zip(*rounds, strict=True)
    assert len(set(allocated)) == 1
    assert len(set(pool[1:])) == 1
    assert resident_kb[-1] - resident_kb[1] < 1000


def test_100000_mixed_operations_leave_memory_flat(native):
    # Each turn has over 25 operations.
    code = f"""
        warning('off', 'blasgpu:roundTrip');
        A = gpuArray(magic(8)); x = zeros(8, 1, 'gpuArray'); h = zeros(1, 2); failures = 0;
        for round = 1:10
            for i = 1:400
                x = -(1 - (x + 2)); y = A' * cos(x) ./ (1:8)';
                [sorted, order] = sort([y; 1; x(end)]); y(y > 300) = 0; y(2:3) = sorted(order(1:2));
                h(2) = norm(single(y)); y(1) = []; z = gather(y * 1i); text = sprintf('%g', y(1));
                if ~any(y) || sdot_cu(1:20, 1:20) < 0, break; end
                if mod(i, 10) == 0
                    z = fft(x);
                    try, A * y; catch, failures++; end
                    try, x(9); catch, failures++; end
                    try, [A; x]; catch, failures++; end
                    try, dgemv_cu('N', 1, 0, A, 1:3); catch, failures++; end
                end
            end
            {REPORT_MEMORY}
        end
        assert(all(gather(x) == 4000) && failures == 1600);
    """
    assert_flat(native(code).stdout)


@pytest.mark.second_tier
def test_100000_temporaries_of_the_classdef_leave_memory_flat(classdef):
    code = f"""
        x = blasgpu.array(zeros(1000, 1)); one = blasgpu.array(1);
        for round = 1:10
            for i = 1:2500, x = -(one - (x + one + one)) ; end
            {REPORT_MEMORY}
        end
        assert(all(gather(x) == 25000));
    """
    assert_flat(classdef(code).stdout)


def test_ctrl_c_at_any_moment_leaves_memory_flat(octave, gateway, backend):
    # Only at a prompt does Octave go on after Ctrl+C. Each line here signals its own process.
    start = """
        PS1(''); warning('off', 'blasgpu:roundTrip'); A = gpuArray(magic(100));
        function spin(A), while true, B = [A * A, fft(A)]; B(B > 1) = 0; B = A \\ eye(100); end, end
        warning('off', 'Octave:singular-matrix'); warning('off', 'Octave:nearly-singular-matrix');
    """
    signal = "system(sprintf('sleep %g; kill -INT %d', {}, getpid()), false, 'async'); spin(A);\n"
    report = "fprintf('report %d %d\\n', allocated_bytes(), isequal(A, magic(100)));\n"
    lines = [signal.format(0.1 + 0.013 * turn) + report for turn in range(8)]
    result = octave(None, gateway, SUPPORT, typed=start + "".join(lines), BLASGPU_BACKEND=backend)
    reports = [line for line in result.stdout.splitlines() if line.startswith("report")]
    assert reports == ["report 80000 1"] * 8


def test_assignment_to_an_unshared_array_allocates_nothing(native):
    # The pool keeps what a GPU has used, and the peak what the host has. A shared array shows it.
    code = r"""
        kilobytes = @(name) str2double(regexp(fileread('/proc/self/status'), ...
                                              [name, ':\s*(\d+)'], 'tokens', 'once'));
        used = @() getfield(blasgpu.memory_info(), 'pool_bytes') + 1024 * kilobytes('VmHWM');
        G = ones(4000, 'gpuArray'); s.G = G + 0; c = {G + 0};
        G(1) = 0; blasgpu.synchronize(); before = used();
        G(:, 2) = 2; G(end, 1:2) += 1; G([5, 9, 7]) = G(1:3); s.G(3, :) = 1:4000; c{1}(7) = 0;
        blasgpu.synchronize(); disp(used() - before);
        H = G; G(1) = 5; blasgpu.synchronize(); disp(used() - before);
        assert(isequal([G(1), H(1), G(end, 2), s.G(3, 9), c{1}(7)], [5, 0, 3, 9, 0]));
    """
    unshared, shared = map(float, native(code).stdout.split())
    assert unshared < 20e6
    assert shared > 90e6  # of 128 MB, some of which the pool may have had to spare


def test_clear_all_frees_every_array_and_spares_the_gateway(session):
    code = """
        global g; g = blasgpu.array(1:3); c = {g', @() g + 1}; step = blasgpu.capture(@uminus, g);
        clear functions; blasgpu.array(); disp(gather(step(g * c{1} * g)));
        clear all; disp(allocated_bytes()); disp(gather(blasgpu.array(2) * 3));
    """
    result = session(code)
    assert (result.stdout.split(), result.stderr) == (["-14", "-28", "-42", "0", "6"], "")


def test_a_native_array_outlives_functions_classes_and_the_path(native, gateway):
    use = "disp(gather(trace(G^2) + sum(zeros(1, 'like', G))));"
    code = f"""
        G = gpuArray([1 2; 3 4]); clear functions; {use}
        clear -exclusive G; {use}
        rmpath(getenv('FOLDER')); clear functions; disp(exist('gpuDevice')); disp(G(2) + 1);
        addpath(getenv('FOLDER')); {use}
        clear classes; G = blasgpu.array([1 2; 3 4]); {use}
    """
    result = native(code, FOLDER=gateway)
    assert (result.stdout.split(), result.stderr) == (["29", "29", "0", "4", "29", "29"], "")


def test_exit_with_live_arrays_and_queued_work(session):
    code = """
        global g; g = blasgpu.array(ones(500)); step = blasgpu.capture(@(X) X * g, g);
        s.held = {step(g), step}; exit(7);
    """
    result = session(code, check=False)
    assert (result.returncode, result.stderr) == (7, "")


def test_native_arrays_still_work_while_octave_exits(native):
    code = """
        function last_words(), global g; disp(gather(g + 1)); end
        function keep(G), persistent kept; kept = G; mlock(); end
        atexit('last_words'); global g; g = gpuArray(1); keep(g + 1);
        H = g + 2; guard = onCleanup(@() disp(gather(H)));
    """
    result = native(code)
    assert (sorted(result.stdout.split()), result.stderr) == (["2", "3"], "")


def test_exit_in_a_captured_function(session):
    code = "function y = leave(x), y = x + 1; exit(7); end; blasgpu.capture(@leave, 1:3)"
    result = session(code, check=False)
    assert (result.returncode, result.stderr) == (7, "")


def test_a_new_session_loads_a_saved_array_at_once(native, tmp_path):
    native("G = gpuArray(int8(1:3)); save('-binary', getenv('FILE'), 'G');", FILE=tmp_path / "G")
    native("load(getenv('FILE')); expect_same(gathered(G), int8(1:3));", FILE=tmp_path / "G")


def test_an_object_that_outlives_the_gateway_is_stale(classdef):
    code = f"""
        G = blasgpu.array(1:3); step = blasgpu.capture(@uminus, G);
        munlock('blasgpu.internal.gateway'); clear functions;
        H = blasgpu.array(4:6); {STALE}
        expect_error('blasgpu:handle', 'capture again', @() step(H));
        clear G step; disp(gather(H)); disp(allocated_bytes());
    """
    result = classdef(code)
    assert (result.stdout.split(), result.stderr) == (["4", "5", "6", "24"], "")


def test_a_handle_from_another_process_finds_nothing(classdef, tmp_path):
    start = "A = blasgpu.array(1:3);"
    classdef(start + "h = handle_of(A); save('-binary', getenv('FILE'), 'h');", FILE=tmp_path / "h")
    code = "load(getenv('FILE')); G = blasgpu.array([], h);" + STALE + "clear G; gather(A);"
    classdef(start + code, FILE=tmp_path / "h")
