function varargout = last_fallback(varargin)
%LAST_FALLBACK The share of the last product that the FP16 split did not serve.
%   SHARE = blasgpu.last_fallback() returns a share, from 0 to 1, of the last
%   routine's result. Those elements have Inf, NaN or a single nonzero in their
%   row of A or column of B, or needed a wider range than FP16's. SHARE is 0
%   after any kernel but the split-precision one, and after a routine of many
%   products, such as a solve.
%
%   See also blasgpu.last_kernel.

    [varargout{1:nargout}] = blasgpu.internal.gateway('blasgpu.last_fallback', varargin{:});
end
