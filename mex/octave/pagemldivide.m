function varargout = pagemldivide(varargin)
%PAGEMLDIVIDE Solve a system for each page of N-D arrays.
%   X = pagemldivide(A, B) is pagemldivide_cu.

    [varargout{1:nargout}] = pagemldivide_cu(varargin{:});
end
