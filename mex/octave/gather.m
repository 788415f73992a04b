function varargout = gather(varargin)
%GATHER Bring arrays back from the GPU.
%   A = gather(G) waits for the gpuArray G, and returns its values as an
%   ordinary array. Anything else is returned as it is.
%
%   [A, B, ...] = gather(G, H, ...) does so for each argument.
%
%   See also gpuArray.

    % A call with any gpuArray goes to the method.
    if nargin == 0
        error('blasgpu:argumentCount', 'gather: too few arguments (0); call it as gather(A)');
    elseif nargout > nargin
        error('blasgpu:outputCount', 'gather: too many outputs (%d); it returns %d', nargout, nargin);
    end
    varargout = varargin;
end
