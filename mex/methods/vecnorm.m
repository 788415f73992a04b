function N = vecnorm(X, varargin)
    p = 2;
    if nargin > 1
        p = blasgpu.internal.on_host(varargin{1});
    end
    dim = blasgpu.internal.working_dimension(X, varargin(2:end));
    if isempty(dim) || ~blasgpu.internal.has_floats(X) || ...
       ~(isa(p, 'double') && isscalar(p) && isreal(p) && p > 0)
        N = blasgpu.internal.round_trip('vecnorm', X, varargin{:});
    elseif p == 1
        N = sum(abs(X), dim);
    elseif p == 2
        N = sqrt(real(dot(X, X, dim)));
    elseif p == Inf
        N = max(abs(X), [], dim);
    else
        N = sum(abs(X).^p, dim).^(1 / p);
    end
end
