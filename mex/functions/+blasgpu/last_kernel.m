function varargout = last_kernel(varargin)
%LAST_KERNEL The back end and kernel that served the last routine.
%   TEXT = blasgpu.last_kernel() returns, for example,
%   'cuda sgemm split-fp16 sm90' or 'cpu sgemm openblas'. Its first word is
%   the back end. It is empty before the first successful routine. It
%   ends with ' (streamed)' if the arrays were cut to fit the GPU's memory or
%   the memory_limit setting.
%
%   See also blasgpu.last_fallback, blasgpu.info.

    [varargout{1:nargout}] = blasgpu.internal.gateway('blasgpu.last_kernel', varargin{:});
end
