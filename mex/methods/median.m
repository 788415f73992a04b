function M = median(X, varargin)
    if isscalar(varargin) && strcmp(varargin{1}, 'all')
        M = median(X(:));
        return
    end
    dim = blasgpu.internal.working_dimension(X, varargin);
    if isempty(dim) || ~blasgpu.internal.has_floats(X) || ~isreal(X)
        M = blasgpu.internal.round_trip('median', X, varargin{:});
        return
    end
    n = size(X, dim);
    sorted = sort(X, dim);
    M = blasgpu.internal.slice(sorted, dim, ceil(n / 2));
    if mod(n, 2) == 0
        M = (M + blasgpu.internal.slice(sorted, dim, n / 2 + 1)) / 2;
    end
    M(isnan(blasgpu.internal.slice(sorted, dim, n))) = NaN;
end
