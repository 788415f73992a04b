function varargout = last_fallback(varargin)
%LAST_FALLBACK The share of the last product that needed a slower method.
%   SHARE = blasgpu.last_fallback() returns the share, from 0 to 1, of the last
%   routine's result that the FP16 split or the INT8 product did not serve,
%   because of Inf, NaN, a single nonzero or a very wide range in its rows of A
%   or columns of B. SHARE is 0 after any other kernel, and after a routine of
%   many products, such as a solve.
%
%   See also blasgpu.last_kernel.

    [varargout{1:nargout}] = blasgpu.internal.gateway('blasgpu.last_fallback', varargin{:});
end
