function A = deleted(A, varargin)
%DELETED A after A(...) = [], for use in an expression.

    A(varargin{:}) = [];
end
