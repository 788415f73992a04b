function varargout = pagemldivide_cu(varargin)
%PAGEMLDIVIDE_CU Solve a system for each page of N-D arrays, on the GPU.
%   X = pagemldivide_cu(A, B) returns X(:, :, i) = A(:, :, i) \ B(:, :, i) for
%   every page i. It is called like MATLAB's pagemldivide. Square pages are
%   solved as one batch, and one warning tells of the worst of them.
%
%   X = pagemldivide_cu(A, transpA, B) first transposes the pages of A. The flag
%   is 'none', 'transpose' or 'ctranspose'.
%
%   [X, RCOND] = pagemldivide_cu(...) gives no warning, but estimates the
%   reciprocal condition of each page of A. RCOND is always a host array.
%
%   From the third dimension on, the sizes of A and B must agree, or one of
%   them must be 1, and that array is then repeated. The classes are as for
%   mldivide_cu, and an array has at most 8 dimensions.
%
%   Example:
%       A = randn(8, 8, 1e5);
%       X = pagemldivide_cu(A, ones(8, 1));
%
%   See also mldivide_cu, pagemtimes_cu.

    [varargout{1:nargout}] = blasgpu.internal.gateway('pagemldivide_cu', varargin{:});
end
