function varargout = chol_cu(varargin)
%CHOL_CU Cholesky factorisation, on the GPU.
%   R = chol_cu(A) returns the upper triangular R for which R'*R = A. It reads
%   only the upper triangle of A, which is taken to be Hermitian. It is an
%   error if A is not positive definite.
%
%   L = chol_cu(A, 'lower') reads the lower triangle, and gives L*L' = A. The
%   default is 'upper'.
%
%   [R, p] = chol_cu(...) gives p = 0 if A is positive definite. Otherwise there
%   is no error: p is positive, and R is the factor of A(1:p-1, 1:p-1).
%
%   If A is a blasgpu.array, so is R, but not p.
%
%   Example:
%       X = randn(5000, 4000);
%       R = chol_cu(X' * X);
%
%   See also mldivide_cu, lu_cu, qr_cu, inv_cu.

    [varargout{1:nargout}] = blasgpu.internal.gateway('chol_cu', varargin{:});
end
