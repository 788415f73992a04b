function varargout = mldivide_cu(varargin)
%MLDIVIDE_CU Solve A*X = B, on the GPU.
%   X = mldivide_cu(A, B) is A \ B. The values of A choose the method:
%   substitution if it is triangular, Cholesky if it is Hermitian and positive
%   definite, LU if it is any other square matrix, and else least squares by QR.
%
%   A singular or ill-conditioned A gives the warning that A \ B would. A
%   singular or rank-deficient one also gives the same answer, because MATLAB
%   or Octave itself then solves the system.
%
%   A and B are full arrays of class single, double or logical. X is single if
%   either is single. If either is a blasgpu.array, so is X.
%
%   Example:
%       A = randn(4000);
%       b = randn(4000, 1);
%       x = mldivide_cu(A, b);
%
%   See also pagemldivide_cu, lu_cu, chol_cu, qr_cu, inv_cu, blasgpu.array.

    [varargout{1:nargout}] = blasgpu.internal.gateway('mldivide_cu', varargin{:});
end
