%LEAST_SQUARES_DEMO Fit 200 coefficients to 4000 noisy samples, by the normal equations.
%   The folder that "pyblasgpu mex --out DIR" or build_blasgpu made must be on
%   the path. The script stops with an error if the result is wrong.

[samples, unknowns] = deal(4000, 200);
A = randn(samples, unknowns);
truth = randn(unknowns, 1);
b = dgemv_cu('N', 1, 0.01, A, truth, randn(samples, 1));    % A*truth + 0.01*noise

% Only the upper triangle of A'*A is computed, and chol reads no more.
R = chol(dsyrk_cu('U', 'T', 1, 0, A));
kernel = blasgpu.last_kernel();

x = dgemv_cu('T', 1, 0, A, b);         % A'*b
x = dtrsv_cu('U', 'T', 'N', R, x);     % R' \ x
x = dtrsv_cu('U', 'N', 'N', R, x);     % R \ x

miss = norm(x - A \ b, Inf);
if ~(miss < 1e-10)
    error('blasgpu:demo', 'Wrong result: the error is %g.', miss);
end
residual = dgemv_cu('N', -1, 1, A, x, b);
fprintf('The fit leaves %.2f of noise in each sample (%s).\n', ...
        dnrm2_cu(residual) / sqrt(samples), kernel);
