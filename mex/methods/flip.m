function Y = flip(X, varargin)
    dim = blasgpu.internal.working_dimension(X, varargin);
    if isempty(dim)
        Y = blasgpu.internal.round_trip('flip', X, varargin{:});
    else
        Y = blasgpu.internal.slice(X, dim, size(X, dim):-1:1);
    end
end
