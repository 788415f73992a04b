function G = gpuArray(varargin)
%GPUARRAY Copy an array to the GPU.
%   G = gpuArray(A) copies the full numeric or logical array A, and keeps its
%   class. Operators and functions then work on G where it is, and gather(G)
%   brings it back. Without a GPU, G lives in host memory.
%
%   zeros, ones, eye, rand, randn, NaN, Inf, true and false make an array on
%   the GPU if their last arguments are 'gpuArray', or 'like' and such an array.
%
%   Example:
%       A = gpuArray(randn(2000, 'single'));
%       x = ones(2000, 1, 'like', A);
%       largest = gather(max(abs(A * x)))
%
%   See also gather, gpuDevice, blasgpu.array.

    G = blasgpu.internal.gateway('gpuArray', varargin{:});
end
