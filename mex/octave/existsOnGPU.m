function answer = existsOnGPU(X)
%EXISTSONGPU Whether a gpuArray can be used.
%   TF = existsOnGPU(X) is isgpuarray(X), since arrays outlive a reset.
%
%   See also isgpuarray, gpuDevice.

    answer = isgpuarray(X);
end
