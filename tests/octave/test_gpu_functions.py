"""The functions that Octave gets so that programs written for gpuArray run."""

from pathlib import Path

import pytest
from c.installation import NO_GPU

SUPPORT = Path(__file__).resolve().parent / "support"


@pytest.fixture
def run(octave, gateway, backend):
    return lambda code: octave(code, gateway, SUPPORT, BLASGPU_BACKEND=backend)


def test_with_no_gpu_the_probes_say_so_and_the_host_stands_in(octave, gateway):
    code = """
        assert(~canUseGPU() && ~parallel.gpu.GPUDevice.isAvailable());
        assert(~any([gpuDeviceCount(), gpuDeviceCount('all'), parallel.gpu.GPUDevice.count()]));
        d = gpuDevice(1);
        assert({d.Name, d.Index, d.DeviceSupported}, {'CPU', 1, false});
        expect_error('blasgpu:value', 'from 1 to 1', @() gpuDevice(2));
        expect_same(gather(gpuArray(2) + 1), 3);
    """
    octave(code, gateway, SUPPORT, **NO_GPU)


def test_the_probes_describe_the_gpu_that_is_chosen(octave, gateway, tmp_path):
    """These files stand in for a machine with two GPUs."""
    (package := tmp_path / "+blasgpu").mkdir()
    (package / "info.m").write_text("""function s = info()
        s = struct('backend', getenv('BACKEND'), 'settings', struct('device', getenv('DEVICE')));
        s.devices = struct('name', {'A', 'B'}, 'memory_bytes', {1e9, 2e9}, ...
                           'capability', {[8 0], [9 0]}, 'multiprocessors', {108, 132});
    end""")
    (package / "options.m").write_text("""function s = options(~, index)
        if nargin > 0, setenv('DEVICE', num2str(index)); end
        s = struct('backend', getenv('BACKEND'), 'device', getenv('DEVICE'));
    end""")
    code = """
        assert(canUseGPU() && gpuDeviceCount() == 2 && strcmp(gpuDevice().Name, 'A'));
        gpuDevice(2); d = gpuDevice();
        assert({d.Name, d.Index, d.ComputeCapability, d.TotalMemory}, {'B', 2, '9.0', 2e9});
        setenv('BACKEND', 'cpu');
        assert([canUseGPU(), gpuDeviceCount(), gpuDeviceCount('all')], [0, 0, 2]);
        assert(~isempty(strfind(evalc('gpuDevice'), 'Name: CPU')));
    """
    octave(f"addpath('{tmp_path}'); {code}", gateway, BACKEND="cuda", DEVICE="auto")


def test_the_device_and_the_questions(run, backend):
    run(f"""
        assert(canUseGPU(), {int(backend == "cuda")} == 1);
        G = gpuArray(int8([1 2])); d = gpuDevice; wait(d); d.wait(); reset(d); gpuDevice([]);
        assert(d.AvailableMemory > 0 && d.FreeMemory <= d.TotalMemory);
        expect_same(gather(G), int8([1 2]));
        assert(isgpuarray(G) && existsOnGPU(G) && ~isgpuarray(1) && ~isgpuarray({{G}}));
        assert([underlyingType(G), classUnderlying(G), underlyingType('a')], 'int8int8char');
        assert(isUnderlyingType(G, 'int8') && isaUnderlying(G, 'integer'));
        assert(~isaUnderlying(G, 'float'));
        expect_error('blasgpu:type', 'gpuDevice', @() wait(1));
        expect_error('blasgpu:value', 'all', @() gpuDeviceCount('some'));

        assert(gputimeit(@() pause(0.02)) >= 0.019 && gputimeit(@() max(G), 2) > 0);
        expect_error('blasgpu:type', 'handle', @() gputimeit(1));
    """)


def test_random_numbers_and_the_static_forms(run):
    run("""
        draw = @() [gathered(randn(2, 'gpuArray')), gathered(randi(1e6, 2, 'gpuArray'))];
        gpurng(3); first = draw(); state = gpurng(); second = draw(); assert(all(first ~= second));
        gpurng(3, 'Threefry'); expect_same(draw(), first);
        gpurng(state); expect_same(draw(), second);
        expect_same(class(randi(3, 2, 'single')), 'single'); assert(~isgpuarray(randi(3)));
        expect_same(gathered(gpuArray.randi([4 4], 1, 2, 'int32')), int32([4 4]));
        expect_same(gathered(sort(gpuArray.randperm(5))), 1:5);
        expect_same(gathered(gpuArray.logspace(0, 2, 3)), logspace(0, 2, 3));
        expect_same(gathered(gpuArray.eye(2, 'single')), single([1 0; 0 1]));
    """)


def test_page_functions(run):
    run("""
        A = complex(randn(3, 3, 2), randn(3, 3, 2)) + 4 * full(eye(3)); B = randn(3, 3, 1, 3);
        cases = {@mtimes, 2; @mldivide, 2; @mrdivide, 2; @plus, 2; @(a, b) [a, b], 2
                 @inv, 1; @transpose, 1; @ctranspose, 1; @triu, 1};
        for place = {@gpuArray, @(x) x}
            for k = 1:size(cases, 1)
                [f, count] = cases{k, :}; operands = {place{1}(A), B};
                Z = pagefun(f, operands{1:count});
                assert(isgpuarray(Z), isgpuarray(operands{1})); Z = gather(Z);
                assert(size(Z, 3:4), [2, 3^(count - 1)]);
                pages = {A(:, :, 2), B(:, :, 1, 2)};
                assert(Z(:, :, 2, count), f(pages{1:count}), 1e-10);
            end
        end
        [~, R] = pagefun(@qr, gpuArray(A)); [~, expected] = qr(A(:, :, 2));
        assert(gathered(R(:, :, 2)), expected, 1e-12);
        expect_error('blasgpu:shape', 'square', @() pagefun(@inv, ones(3, 2, 2)));
    """)
