function C = cross(A, B, varargin)
    dim = find(size(A) == 3, 1);
    if nargin > 2
        dim = blasgpu.internal.working_dimension(A, varargin);
    end
    if isempty(dim) || size(A, dim) ~= 3 || ~isequal(size(A), size(B))
        C = blasgpu.internal.round_trip('cross', A, B, varargin{:});
        return
    end
    turned = @(X, steps) circshift(X, -steps, dim);
    C = turned(A, 1) .* turned(B, 2) - turned(A, 2) .* turned(B, 1);
end
