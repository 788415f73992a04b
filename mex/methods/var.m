function [V, centre] = var(X, varargin)
    options = blasgpu.internal.on_host(varargin);
    if numel(options) == 2 && strcmp(options{2}, 'all')
        X = X(:);
        options(2) = [];
    end
    dim = blasgpu.internal.working_dimension(X, options(2:end));
    is_sample = isempty(options) || isempty(options{1}) || isequal(options{1}, 0);
    if isempty(dim) || ~blasgpu.internal.has_floats(X) || ~(is_sample || isequal(options{1}, 1))
        V = blasgpu.internal.round_trip('var', X, options{:});
        return
    end
    centre = mean(X, dim);
    V = blasgpu.internal.gateway('squared distance', X, centre) / max(size(X, dim) - is_sample, 1);
end
