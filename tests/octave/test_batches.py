"""pagemtimes_cu makes one call of the core, which logs one line for each."""

import pytest


def logged_calls(octave, gateway, backend, code):
    lines = octave(code, gateway, BLASGPU_BACKEND=backend, BLASGPU_LOG=1).stderr.splitlines()
    assert all(f": {backend} " in line for line in lines), lines
    return lines


def test_a_million_pages_are_one_call(octave, gateway, backend):
    # No chunk of the pipeline is a multiple of this period.
    code = """
        X = single(randi([-9, 9], 8, 8, 101)); expected = X;
        for i = 1:101, expected(:, :, i) = double(X(:, :, i))' * double(X(:, :, i)); end
        X = repmat(X, [1, 1, 100, 100]);
        Z = pagemtimes_cu(X, 'transpose', X, 'none');
        assert(size_equal(Z, X) && all(all(reshape(Z, numel(expected), []) == expected(:))));
    """
    (line,) = logged_calls(octave, gateway, backend, code)
    assert f"{backend} sgemm" in line


@pytest.mark.parametrize(
    "arguments",
    [
        "ones(2, 3, 4, 1, 5), ones(3, 2)",
        "ones(2, 3), 'none', ones(2, 3, 4, 5), 'transpose'",
        "ones(2, 3, 1, 40), ones(3, 2, 50)",
        "ones(1, 1, 50), ones(3, 2, 50)",
        "ones(2, 3, 4), ones(3, 2, 1, 50)",
        "ones(2, 3, 5, 10), ones(3, 2, 1, 1, 2, 3)",
    ],
)
def test_any_expansion_is_one_call(octave, gateway, arguments):
    assert len(logged_calls(octave, gateway, "cpu", f"pagemtimes_cu({arguments});")) == 1
