function A = assigned(A, B, varargin)
%ASSIGNED A after A(...) = B, for use in an expression.

    A(varargin{:}) = B;
end
