%KERNEL_DEMO Multiply a Gaussian kernel matrix, whose rows span 40 orders of magnitude.
%   The folder that "pyblasgpu mex --out DIR" or build_blasgpu made must be on
%   the path.

n = 2048;
width = 0.1;
x = rand(n, 1);
y = rand(n, 1);
K = single(exp(-((x - x').^2 + (y - y').^2) / (2 * width^2)));
Z = randn(n, 'single');

smoothed = sgemm_cu('N', 'N', 1, 0, K, Z);
kernel = blasgpu.last_kernel();
share = blasgpu.last_fallback();

sample = round(linspace(1, n, 50));
K_sample = double(K(sample, :));
Z_sample = double(Z(:, sample));
errors = abs(double(smoothed(sample, sample)) - K_sample * Z_sample) ./ (K_sample * abs(Z_sample));
fprintf('The scaled error is %.1e, and a share of %.1e fell back (%s).\n', ...
        norm(errors(:), Inf), share, kernel);
