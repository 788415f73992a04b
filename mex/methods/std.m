function [S, varargout] = std(varargin)
    [V, varargout{1:nargout - 1}] = var(varargin{:});
    S = sqrt(V);
end
