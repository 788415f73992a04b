%GAUSSIAN_PROCESS_DEMO Recover a curve from 1000 noisy samples, by Gaussian process regression.
%   The folder that "pyblasgpu mex --out DIR" or build_blasgpu made must be on
%   the path. The script stops with an error if the result is wrong.

[count, noise] = deal(1000, 0.1);
t = linspace(0, 10, count)';
y = sin(t) + noise * randn(count, 1);

% The kernel matrix is made and factored on the GPU, and only vectors cross the link.
distances = blasgpu.array(t) - t';
K = exp(-distances .* distances / 2);
A = K;
A(1:count + 1:end) = 1 + noise^2;
R = chol(A);
kernel = blasgpu.last_kernel();
curve = gather(K * (R \ (R' \ y)));

% On host arrays, mldivide_cu finds by itself that Cholesky will serve.
same_curve = gather(K) * mldivide_cu(gather(A), y);

miss = norm(curve - sin(t)) / sqrt(count);
if ~(miss < noise / 3 && norm(curve - same_curve, Inf) < 1e-8)
    error('blasgpu:demo', 'Wrong result: the error is %g.', miss);
end
fprintf('The noise of %.1f falls to %.3f (%s).\n', noise, miss, kernel);
