function answer = issymmetric(A, varargin)
    if nargin == 1
        answer = ismatrix(A) && isequal(A, A.');
    else
        answer = gather(blasgpu.internal.round_trip('issymmetric', A, varargin{:}));
    end
end
