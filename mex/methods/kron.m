function K = kron(A, B, varargin)
    if nargin > 2 || ~is_float_matrix(A) || ~is_float_matrix(B)
        K = blasgpu.internal.round_trip('kron', A, B, varargin{:});
        return
    end
    [m, n] = size(A);
    [p, q] = size(B);
    K = reshape(reshape(A, [1, m, 1, n]) .* reshape(B, [p, 1, q]), p * m, q * n);
end

function answer = is_float_matrix(X)
    answer = blasgpu.internal.has_floats(X) && ismatrix(X);
end
