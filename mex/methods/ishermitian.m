function answer = ishermitian(A, varargin)
    if nargin == 1
        answer = ismatrix(A) && isequal(A, A');
    else
        answer = gather(blasgpu.internal.round_trip('ishermitian', A, varargin{:}));
    end
end
