function index = sub2ind(extents, varargin)
    extents = blasgpu.internal.on_host(extents);
    fits = @(i) isequal(size(varargin{i}), size(varargin{1})) && ...
                blasgpu.internal.are_whole(varargin{i}, 1, extents(i));
    if numel(varargin) ~= numel(extents) || ~blasgpu.internal.are_whole(extents, 1, Inf) || ...
       ~all(arrayfun(fits, 1:numel(extents)))
        index = blasgpu.internal.round_trip('sub2ind', extents, varargin{:});
        return
    end
    index = double(varargin{end});
    for i = numel(extents) - 1:-1:1
        index = (index - 1) * double(extents(i)) + double(varargin{i});
    end
end
