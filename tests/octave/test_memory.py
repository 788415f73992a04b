"""Peak host memory, and products that are larger than the limit on GPU memory."""

from pathlib import Path

import pytest

SUPPORT = Path(__file__).resolve().parent / "support"
HAS_PEAK = "VmHWM" in Path("/proc/self/status").read_text()
ELEMENTS = 2**27  # as floats, 512 MiB
PRODUCT = """
    A = randn(1500, 1700); B = int16(100 * randn(1900, 1700)); C = randn(1500, 1900);
    multiply = @() expect_product(sgemm_cu(0, 1, 2, -0.5, A, B, C), 2, -0.5, A, B', C);
"""
# getrusage's peak would start at pytest's own, so this reads the kernel's account.
KILOBYTES = r"""
    kilobytes = @(name) str2double(regexp(fileread('/proc/self/status'), ...
                                          [name, ':\s*(\d+)'], 'tokens', 'once'));
"""
needs_peak = pytest.mark.skipif(not HAS_PEAK, reason="this kernel does not report peak memory")


@needs_peak
@pytest.mark.parametrize("kind", ["double", "single", "int8", "uint16", "int32", "logical"])
def test_a_large_input_is_not_copied(octave, gateway, backend, kind):
    code = f"""{KILOBYTES}
        A = repmat(cast(1, '{kind}'), 8192, {ELEMENTS // 8192}); B = ones(columns(A), 8);
        sgemm_cu(0, 0, 1, 0, 2, 3); sgemm_cu(0, 0, 0, 0, ones(8192, 1), ones(1, 8));
        before = kilobytes('VmRSS');
        for alpha = 0:1
            C = sgemm_cu(0, 0, alpha, 0, A, B);
            assert(all(C(:) == alpha * columns(A)));
            fprintf('%d ', 1024 * (kilobytes('VmHWM') - before));
        end
    """
    unread, multiplied = map(int, octave(code, gateway, BLASGPU_BACKEND=backend).stdout.split())
    # With alpha = 0 the core reads nothing, so any growth is the gateway's.
    assert unread < 50e6
    assert multiplied < 300e6


@needs_peak
@pytest.mark.parametrize(
    ("start", "call"),
    [
        ("", "dgemm_cu(0, 1, 1, 0, x, x)"),
        ("", "zgemm_cu(0, 1, 1i, 0, y, x)"),
        ("G = ones(5000, 'gpuArray');", "gather(G)"),
        ("G = gpuArray(1i * y) .* x';", "gather(G)"),
    ],
    ids=["product", "complex product", "gather", "complex gather"],
)
def test_a_large_result_is_not_copied(octave, gateway, backend, start, call):
    # Each result has 200 MB. The first call leaves the core's own buffers in place.
    code = f"""{KILOBYTES}
        x = ones(5000, 1); y = ones(2500, 1); {start}
        first = {call}; before = kilobytes('VmRSS'); second = {call};
        disp(1024 * (kilobytes('VmHWM') - before)); assert(abs(second(end)) == 1);
    """
    assert 190e6 < float(octave(code, gateway, BLASGPU_BACKEND=backend).stdout) < 330e6


def separate(*case):
    return pytest.param("separate_complex_gateway", *case, marks=pytest.mark.second_tier)


@needs_peak
@pytest.mark.parametrize(
    ("fixture", "element", "call"),
    [
        ("gateway", "1i", "zgemm_cu(0, 0, 1, 0, A, B)"),
        ("gateway", "1i", "pagemtimes_cu(reshape(A, 16, 4096, []), single(B))"),
        ("gateway", "1i", "zgemv_cu(0, 1, 0, A, B(:, 1))"),
        ("classdef_gateway", "1i", "zgemm_cu(0, 0, 1, 0, A, B)"),
        separate("1", "zgemm_cu(0, 0, 1, 0, A, 1i * B)"),
        separate("1i", "zgemm_cu(0, 0, 0, 0, A, B) + 4096i"),
    ],
    ids=["native", "pages", "gemv", "interleaved", "separate real", "separate unread"],
)
def test_a_complex_product_makes_no_needless_copy(request, octave, backend, fixture, element, call):
    # Any complex copy of A has at least 512 MiB.
    code = f"""{KILOBYTES}
        A = repmat({element}, 16384, 4096); B = ones(4096, 8);
        zgemm_cu(0, 0, 1, 0, 2, 3); before = kilobytes('VmRSS');
        C = {call};
        assert(all(C(:) == 4096i));
        disp(1024 * (kilobytes('VmHWM') - before));
    """
    growth = octave(code, request.getfixturevalue(fixture), BLASGPU_BACKEND=backend).stdout
    assert float(growth) < 400e6


def test_complex_calls_leak_nothing_even_when_they_fail(octave, each_gateway):
    # The core refuses the missing device only after the gateway has made all its temporaries.
    code = f"""{KILOBYTES}
        A = 1i * ones(1000); B = 1i * ones(1000, 1); failures = 0;
        for round = 1:2
            before = kilobytes('VmSize');
            for backend = repmat({{'cpu', 'opencl'}}, 1, 10)
                blasgpu.options('backend', backend{{1}}, 'opencl_device', 999);
                try, C = zgemm_cu(0, 2, 1, 1, B, B, A); catch, failures++; end
                try, C = pagemtimes_cu(A, 1i); catch, failures++; end
                try, C = csyr2k_cu('U', 'N', 1, 1, B, int8(real(B)), A); catch, failures++; end
            end
        end
        fprintf('%d %d', failures, 1024 * (kilobytes('VmSize') - before));
    """
    failures, growth = map(int, octave(code, each_gateway).stdout.split())
    assert failures == 60
    assert growth < 100e6  # one array lost in each call of a kind would be 160 MB


@pytest.mark.usefixtures("mex_command")
def test_no_kind_of_argument_leaks(each_host, tmp_path):
    calls = [
        "G(:, 1)",
        "G(1:3, find(v))",
        "G(2, :) = 1:20",
        "sdot_cu(1:20, 1:20)",
        "zdotc_cu(v > 0, 1i * v)",
        "dgemm_cu('N', 't', 1, 0, eye(20), P)",
        "cgemv_cu(0, 1i, 0, 1i * eye(20, 'single'), int8(v))",
        "G * P",
        "blasgpu.array.zeros(2, 'single')",
        "blasgpu.options('log', 0)",
        "try, dgemv_cu('Q', 1, 0, P, v); end",
        "try, G(0:2); end",
    ]
    # Up to twelve ever longer rounds, because the heap can take thousands of calls to settle.
    measure = """
        for round = 1:12
            count = {count} * round^2;
            before = heap_bytes(); for i = 1:count, {call}; end
            growth = (heap_bytes() - before) / count;
            if growth <= 40, break; end
        end
        disp(growth);
    """
    code = """
        cd(getenv('WORK')); mkoctfile('--mex', getenv('SOURCE'));
        G = blasgpu.array(magic(20)); v = ones(1, 20); P = eye(20)(:, 20:-1:1); growth = 0;
    """
    code += "".join(measure.format(call=call, count=150) for call in calls)
    calls.append("dnrm2_cu(1:2^20 + 1)")
    code += measure.format(call=calls[-1], count=16)
    tools = {"CC": "gcc", "CXX": "g++", "CXXLD": "g++"}
    result = each_host(code, WORK=tmp_path, SOURCE=SUPPORT / "heap_bytes.c", **tools)
    bytes_per_call = dict(zip(calls, map(float, result.stdout.split()), strict=True))
    # The smallest leak, with Octave's record of it, is 80 bytes.
    assert {call: lost for call, lost in bytes_per_call.items() if lost > 40} == {}


def test_a_product_beyond_the_limit_is_streamed(octave, gateway, gpu):
    code = f"""{PRODUCT}
        multiply(); disp(blasgpu.last_kernel());
        blasgpu.options('memory_limit', '16M'); multiply(); disp(blasgpu.last_kernel());
    """
    whole, streamed = octave(code, gateway, SUPPORT, BLASGPU_BACKEND=gpu).stdout.splitlines()
    assert whole.startswith("cuda sgemm") and not whole.endswith(" (streamed)")
    assert streamed.startswith("cuda sgemm") and streamed.endswith(" (streamed)")


def test_a_hopeless_limit_is_an_error_or_means_the_cpu(octave, gateway, gpu):
    code = f"""{PRODUCT}
        blasgpu.options('memory_limit', 1000);
        expect_error('blasgpu:outOfMemory', 'sgemm_cu: ', multiply);
        blasgpu.options('backend', 'auto'); multiply(); disp(blasgpu.last_kernel());
        blasgpu.options('memory_limit', 'none'); multiply(); disp(blasgpu.last_kernel());
    """
    tight, free = octave(code, gateway, SUPPORT, BLASGPU_BACKEND=gpu).stdout.splitlines()
    assert tight.startswith("cpu sgemm") and tight.endswith(" (low memory on the GPU)")
    assert free.startswith("cuda sgemm")
