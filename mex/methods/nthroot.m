function R = nthroot(X, n)
    n = blasgpu.internal.on_host(n);
    if ~(blasgpu.internal.has_floats(X) && isreal(X) && isscalar(n) && ...
         blasgpu.internal.are_whole(n, 1, Inf) && (mod(n, 2) == 1 || ~any(X(:) < 0)))
        R = blasgpu.internal.round_trip('nthroot', X, n);
        return
    end
    R = sign(X) .* abs(X).^(1 / n);
    % 1 / n is rounded, so without a step of Newton's method the cube root of 1000 is not 10.
    step = (R - X ./ R.^(n - 1)) / n;
    step(~isfinite(step)) = 0;
    R = R - step;
end
