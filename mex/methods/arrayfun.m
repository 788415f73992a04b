function varargout = arrayfun(operation, varargin)
    if any(cellfun(@ischar, varargin)) || any(cellfun(@issparse, varargin))
        [varargout{1:nargout}] = blasgpu.internal.round_trip('arrayfun', operation, varargin{:});
        return
    end
    operands = expanded(blasgpu.internal.on_host(varargin));
    [varargout{1:nargout}] = arrayfun(operation, operands{:}, 'UniformOutput', false);
    % The function may give device values, from arrays in its own workspace.
    for i = 1:numel(varargout)
        varargout{i} = arrayfun(@(own) blasgpu.internal.on_host(own{1}), varargout{i});
    end
    blasgpu.internal.announce_round_trip('arrayfun');
    varargout = blasgpu.internal.on_device(varargout);
end

function operands = expanded(operands)
    % On device arrays a size of 1 expands, as it does for an operator.
    count = max(cellfun(@ndims, operands));
    sizes = ones(numel(operands), count);
    for i = 1:numel(operands)
        sizes(i, 1:ndims(operands{i})) = size(operands{i});
    end
    common = max(sizes, [], 1) .* all(sizes, 1);
    for i = 1:numel(operands)
        operands{i} = repmat(operands{i}, common.^(sizes(i, :) == 1));
    end
end
