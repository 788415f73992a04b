% A script as people write one for gpuArray: probes, constructors, timing and printing.
use_gpu = exist('gpuArray') && gpuDeviceCount > 0 && canUseGPU; %#ok<EXIST>
device = gpuDevice(1);
reset(device);
fprintf('Using %s (%s), with %.1f of %.1f GB free\n', device.Name, device.ComputeCapability, ...
        device.AvailableMemory / 1e9, device.TotalMemory / 1e9);
assert(device.SupportsDouble && use_gpu == parallel.gpu.GPUDevice.isAvailable());

gpurng(7, 'Philox');
points = rand(20000, 2, 'single', 'gpuArray');
tic;
estimate = 4 * mean(sum(points.^2, 2) <= 1);
wait(device);
fprintf('pi is about %.1f after %g s\n', estimate, toc);

x = gpuArray.linspace(-2, 1, 12);
[re, im] = meshgrid(x, gpuArray.colon(-1, 0.25, 1));
c = complex(re, im);
z = c;
count = gpuArray.ones(size(c));
for k = 1:20
    z = z .* z + c;
    count = count + (abs(z) <= 2);
end
disp(['Points in the set: ', num2str(sum(count(:) == 21))]);

A = randn(30, 'gpuArray');
assert(isa(A, 'gpuArray') && existsOnGPU(A) && strcmp(classUnderlying(points), 'single'));
assert(gputimeit(@() A * A) > 0);
