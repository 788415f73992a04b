function [X, Y, varargout] = meshgrid(varargin)
    vectors = varargin;
    if nargin == 1
        vectors = repmat(vectors, 1, max(nargout, 2));
    end
    [Y, X, varargout{1:nargout - 2}] = ndgrid(vectors{[2, 1, 3:end]});
end
