function varargout = inv_cu(varargin)
%INV_CU Inverse of a square matrix, on the GPU.
%   X = inv_cu(A) is inv(A), with the same warning if A is singular or
%   ill-conditioned. The inverse of a triangular matrix is exactly triangular,
%   and that of a Hermitian positive definite one exactly Hermitian. To solve a
%   system, mldivide_cu is faster and more accurate.
%
%   [X, RCOND] = inv_cu(A) gives the reciprocal of the condition in the 1-norm,
%   in place of a warning.
%
%   If A is a blasgpu.array, so is X, but not RCOND.
%
%   Example:
%       X = inv_cu(randn(4000));
%
%   See also mldivide_cu, lu_cu, chol_cu.

    [varargout{1:nargout}] = blasgpu.internal.gateway('inv_cu', varargin{:});
end
