function answer = isgpuarray(X)
%ISGPUARRAY Whether a value is a gpuArray.
%   TF = isgpuarray(X) is true for a gpuArray, which blasgpu.array makes too.
%
%   See also gpuArray, gather, underlyingType.

    answer = isa(X, 'blasgpu.array');
end
