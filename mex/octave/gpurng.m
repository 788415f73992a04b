function varargout = gpurng(varargin)
%GPURNG Seed the random numbers of gpuArrays.
%   S = gpurng(SEED) is rng(SEED), since each random gpuArray takes its seed from the
%   host's generator. SEED may also be 'default', 'shuffle' or an earlier S. The name of
%   a generator may follow, and is ignored: it is always Philox.
%
%   See also rng.

    [varargout{1:nargout}] = rng(varargin{1:min(nargin, 1)});
end
