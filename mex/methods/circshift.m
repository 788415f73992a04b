function X = circshift(X, shifts, varargin)
    shifts = blasgpu.internal.on_host(shifts);
    dims = 1:numel(shifts);
    if isscalar(shifts) || nargin > 2
        dims = blasgpu.internal.working_dimension(X, varargin);
    end
    if isempty(X) || ~isvector(shifts) || ~blasgpu.internal.are_whole(shifts, -Inf, Inf) || ...
       numel(dims) ~= numel(shifts) || dims(end) > ndims(X)
        X = blasgpu.internal.round_trip('circshift', X, shifts, varargin{:});
        return
    end
    for i = 1:numel(dims)
        n = size(X, dims(i));
        kept = n - mod(double(shifts(i)), n);
        if kept < n
            X = cat(dims(i), blasgpu.internal.slice(X, dims(i), kept + 1:n), ...
                    blasgpu.internal.slice(X, dims(i), 1:kept));
        end
    end
end
