function X = diff(X, varargin)
    order = 1;
    if nargin > 1 && ~isempty(varargin{1})
        order = blasgpu.internal.on_host(varargin{1});
    end
    dim = blasgpu.internal.working_dimension(X, varargin(2:end));
    if isempty(dim) || ~isscalar(order) || ~blasgpu.internal.are_whole(order, 1, size(X, dim) - 1)
        X = blasgpu.internal.round_trip('diff', X, varargin{:});
        return
    end
    for n = size(X, dim) - (0:order - 1)
        X = blasgpu.internal.slice(X, dim, 2:n) - blasgpu.internal.slice(X, dim, 1:n - 1);
    end
end
