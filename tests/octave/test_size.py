"""Arrays of more than 2^31 elements, and sizes that cannot be.

The arrays are zero but for a few small numbers on both sides of 2^31, so each answer is exact.
"""

import re
from pathlib import Path

import pytest

SUPPORT = Path(__file__).resolve().parent / "support"
SIZES = """
    m = 2^16 + 1; n = 2^15 + 1; N = m * n; marks = [1, 2^31, 2^31 + 1, N];
    weights = @(count) 1 + mod(1:count, 1999)';
"""
GIGABYTES_OF_SINGLES = 8.6
SLOW_ON_THE_CPU = pytest.mark.second_tier(backend="cpu")


def available_gigabytes():
    kilobytes = re.search(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[1]
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.exists() else ""
    return min(1024 * int(kilobytes), int(text) if text.isdigit() else float("inf")) / 1e9


@pytest.fixture
def run_large(octave, gateway, backend):
    def run(code, gigabytes):
        if available_gigabytes() < gigabytes + 1.5:
            pytest.skip(f"needs {gigabytes + 1.5:.0f} GB of free memory")
        octave(SIZES + code, gateway, SUPPORT, BLASGPU_BACKEND=backend)

    return run


def test_a_product_of_a_large_integer_matrix(run_large):
    code = """
        A = zeros(m, n, 'int8'); A(marks) = [3, 4, -12, 84];
        [i, j] = ind2sub([m, n], marks);
        expected = full(sparse(i, j, [3, 4, -12, 84], m, n) * weights(n));
        expect_same(sgemm_cu(0, 0, 1, 0, A, weights(n)), expected); expect_served('sgemm');
    """
    run_large(code, 2.2)


@SLOW_ON_THE_CPU
def test_routines_on_a_long_vector_and_a_large_matrix(run_large):
    code = """
        x = zeros(N, 1, 'single'); x(marks) = [3, 4, -12, 84];
        expect_same(isamax_cu(x), N); expect_served('isamax');
        expect_same(sasum_cu(x), single(103)); expect_served('sasum');
        [i, j] = ind2sub([m, n], marks);
        expected = single(full(sparse(j, i, [3, 4, -12, 84], n, m) * weights(m)));
        expect_same(sgemv_cu('T', 1, 0, reshape(x, m, n), weights(m)), expected);
        expect_served('sgemv');
    """
    run_large(code, GIGABYTES_OF_SINGLES)


# Row m and column n hold the last element, which is the largest.
FACTORS = "u = single([mod(1:m - 1, 7), 9]'); v = single([mod(1:n - 1, 5), 8]);"


@SLOW_ON_THE_CPU
def test_a_large_device_matrix(run_large):
    code = f"""{FACTORS}
        G = blasgpu.array(u) * v; expect_served('sgemm');
        expect_same([size(G), numel(G)], [m, n, N]);
        expect_same(gathered(G(:, end)), 8 * u); expect_same(gathered(G(end, :)), 9 * v);
        [i, j] = ind2sub([m, n], 2^31 + (-2:2));
        expect_same(gathered(G(2^31 + (-2:2))), u(i)' .* v(j));
        expect_same(gathered(G * single([-1; zeros(n - 2, 1); 1])), 7 * u); expect_served('sgemv');
    """
    run_large(code, GIGABYTES_OF_SINGLES)


@SLOW_ON_THE_CPU
def test_a_long_device_vector(run_large, backend):
    code = """
        x = blasgpu.array.zeros(N, 1, 'single'); x(2^31 + 1) = 3; x(end) = -4;
        expect_same(gathered(isamax_cu(x)), N);
        x = saxpy_cu(2, x, x); expect_served('saxpy');
        expect_same(gathered(dot(x, x)), single(225));
    """
    run_large(code, 2 * GIGABYTES_OF_SINGLES if backend == "cpu" else 1)


@SLOW_ON_THE_CPU
def test_a_large_result_on_the_host(run_large):
    code = f"""{FACTORS}
        C = sgemm_cu(0, 0, 1, 0, u, v); expect_served('sgemm');
        expect_same(C(:, [1, end - 1, end]), u * v([1, end - 1, end]));
        expect_same(C(end, :), 9 * v);
    """
    run_large(code, 2 * GIGABYTES_OF_SINGLES)


@pytest.mark.second_tier(each_gateway="classdef_gateway")
def test_impossible_sizes_are_refused_at_once(octave, each_gateway, backend):
    code = """
        tall = @(n) zeros(n, 0); G = blasgpu.array(1);
        calls = {@(n) zgemm_cu(0, 1, 1, 0, tall(n), tall(n))
                 @(n) cgemm_cu(0, 1, G, 0, tall(n), tall(n))
                 @(n) ssyrk_cu('U', 0, 1, 0, tall(n))
                 @(n) dsyrk_cu('L', 0, G, 0, tall(n))
                 @(n) pagemtimes_cu(tall(n), zeros(0, 1, n))
                 @(n) blasgpu.array.zeros(n, n)
                 @(n) blasgpu.array(tall(n)) * tall(n)'}';
        before = allocated_bytes(); started = cputime();
        for call = calls
            for n = [2^24, 2^31, 2^32, 2^53]
                expect_error('blasgpu:outOfMemory', ': ', @() call{1}(n));
            end
        end
        expect_error('blasgpu:outOfMemory', 'too large', @() blasgpu.array.zeros(0, 2^40, 2^40));
        assert(cputime() - started < 5); assert(allocated_bytes(), before);
        expect_same(gather(G + 1), 2);
    """
    octave(code, each_gateway, SUPPORT, BLASGPU_BACKEND=backend)
