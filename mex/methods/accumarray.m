function totals = accumarray(subscripts, values, varargin)
    extents = [];
    if nargin < 4 && blasgpu.internal.are_whole(subscripts, 1, Inf) && ismatrix(subscripts)
        extents = result_size(subscripts, varargin{:});
    end
    count = size(subscripts, 1);
    if isempty(extents) || ~blasgpu.internal.has_floats(values) || ...
       ~(isscalar(values) || (isvector(values) && numel(values) == count))
        totals = blasgpu.internal.round_trip('accumarray', subscripts, values, varargin{:});
        return
    end

    subscripts = double(blasgpu.internal.to_device(subscripts));
    strides = cumprod([1, extents(1:size(subscripts, 2) - 1)]);
    [places, order] = sort(sum((subscripts - 1) .* strides, 2) + 1);
    values = repmat(blasgpu.internal.to_device(values(:)), count / numel(values), 1);
    is_first = [true; places(2:end, 1) ~= places(1:end - 1, 1)];
    totals = zeros(extents, 'like', values);
    totals(places(is_first)) = sums_of_runs(values(order), is_first);
end

function extents = result_size(subscripts, given)
    % Empty if the size that is given does not suit the subscripts.
    extents = double(blasgpu.internal.on_host(max(subscripts, [], 1)));
    if isscalar(extents)
        extents(2) = 1;
    end
    if nargin > 1 && ~isempty(given)
        given = blasgpu.internal.on_host(given);
        if isequal(size(given), size(extents)) && blasgpu.internal.are_whole(given, extents(:), Inf)
            extents = double(given);
        else
            extents = [];
        end
    end
end

function values = sums_of_runs(values, is_first)
    % Each pass adds neighbours in pairs. Differences of one running total would lose the small
    % sums, and spread a NaN.
    positions = cumsum(ones(size(is_first), 'like', double(is_first)));
    offsets = positions - cummax(positions .* is_first);
    runs = nnz(is_first);
    while numel(values) > runs
        is_left = mod(offsets, 2) == 0;
        right = find(~is_left);
        values(right - 1) = values(right - 1) + values(right);
        values = values(is_left);
        offsets = offsets(is_left) / 2;
    end
end
