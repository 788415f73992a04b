function varargout = ind2sub(extents, index)
    extents = blasgpu.internal.on_host(extents);
    if ~blasgpu.internal.are_whole(extents, 1, Inf) || ...
       ~blasgpu.internal.are_whole(index, 1, prod(extents))
        [varargout{1:nargout}] = blasgpu.internal.round_trip('ind2sub', extents, index);
        return
    end
    count = max(nargout, 1);
    extents = [double(extents(:)); ones(count, 1)];
    rest = double(index) - 1;
    varargout = cell(1, count);
    for i = 1:count - 1
        offset = mod(rest, extents(i));
        varargout{i} = offset + 1;
        rest = (rest - offset) / extents(i);
    end
    varargout{count} = rest + 1;
end
