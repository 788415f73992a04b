function time_gateways(n, rounds)
%TIME_GATEWAYS Time A*B + C on n x n doubles, and print "name: value" lines for pyblasgpu bench.
%   Every gateway on the path must have been built with stopwatch.c. Rounds that are slow stop
%   early, but not before the third.

    budget_seconds = 8;
    A = randn(n);
    B = randn(n);
    C = randn(n);
    names = {'blasgpu', 'classic', 'empty'};
    calls = {@() sgemm_cu(0, 0, 1, 1, A, B, C), @() classic_sgemm(A, B, C), @() empty_result(C)};
    stopwatches = {@() blasgpu.internal.gateway(), @() classic_sgemm(), @() empty_result()};

    % These calls also start CUDA, and load cuBLAS.
    for i = 1:2
        fprintf('%s error: %.17g\n', names{i}, worst_error(calls{i}(), A, B, C));
    end
    pause(0.15);  % the threads of Octave's own BLAS spin after a product

    inside = zeros(0, numel(calls));
    seen = inside;
    began = tic();
    for turn = 1:rounds
        for i = 1:numel(calls)
            started = tic();
            D = calls{i}(); %#ok<NASGU>
            seen(turn, i) = toc(started);
            inside(turn, i) = stopwatches{i}();
            clear('D');
        end
        if turn >= 3 && toc(began) > budget_seconds
            break
        end
    end

    for i = 1:numel(calls)
        fprintf('%s inside: %.17g\n', names{i}, median(inside(:, i)));
        fprintf('%s seen: %.17g\n', names{i}, median(seen(:, i)));
    end
    fprintf('rounds: %d\nversion: %s\n', turn, version());
    fprintf('kernel: %s\nfallback: %.17g\n', blasgpu.last_kernel(), blasgpu.last_fallback());
end

function worst = worst_error(D, A, B, C)
    % In units of 2^-24. A small sample keeps it quick on a reference BLAS.
    at = unique(round(linspace(1, size(A, 1), 96)));
    exact = A(at, :) * B(:, at) + C(at, at);
    scale = abs(A(at, :)) * abs(B(:, at)) + abs(C(at, at));
    errors = abs(D(at, at) - exact) ./ scale;
    errors(isnan(errors)) = Inf;
    worst = max(errors(:)) * 2^24;
end
