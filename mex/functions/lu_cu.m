function varargout = lu_cu(varargin)
%LU_CU LU factorisation with partial pivoting, on the GPU.
%   [L, U, P] = lu_cu(A) returns a lower triangular L with a unit diagonal, an
%   upper triangular U and a permutation matrix P, for which P*A = L*U.
%
%   [L, U, p] = lu_cu(A, 'vector') gives the permutation as a vector, for which
%   A(p, :) = L*U. The default is 'matrix'.
%
%   [L, U] = lu_cu(A) permutes the rows of L, so that A = L*U.
%
%   Y = lu_cu(A) holds U and, below it, L. The permutation is lost.
%
%   A is a full matrix of any shape. If it is a blasgpu.array, so are all
%   results but the vector p.
%
%   Example:
%       A = randn(4000);
%       [L, U, p] = lu_cu(A, 'vector');
%
%   See also mldivide_cu, chol_cu, qr_cu, inv_cu.

    [varargout{1:nargout}] = blasgpu.internal.gateway('lu_cu', varargin{:});
end
