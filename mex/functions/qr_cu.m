function varargout = qr_cu(varargin)
%QR_CU QR factorisation, on the GPU.
%   [Q, R] = qr_cu(A) returns a unitary Q and an upper triangular R of the size
%   of A, for which A = Q*R.
%
%   [Q, R] = qr_cu(A, 'econ') or qr_cu(A, 0) gives only as many columns of Q and
%   rows of R as A has columns, if A is tall.
%
%   [C, R] = qr_cu(A, B) gives C = Q'*B, and never forms Q. 'econ' or 0 may
%   follow, and R \ C is then the least-squares solution of A*X = B.
%
%   X = qr_cu(A) is what qr gives: R in MATLAB, and in Octave a matrix whose
%   upper triangle is R.
%
%   [Q, R, P] = qr_cu(A) pivots the columns, so that A*P = Q*R. With 'vector' or
%   0, P is a row, and A(:, P) = Q*R. MATLAB or Octave computes this form itself.
%
%   If A or B is a blasgpu.array, so are all results but a row P.
%
%   Example:
%       A = randn(100000, 256);
%       [Q, R] = qr_cu(A, 'econ');
%
%   See also mldivide_cu, lu_cu, chol_cu.

    [varargout{1:nargout}] = blasgpu.internal.gateway('qr_cu', varargin{:});
end
