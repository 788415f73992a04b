function varargout = round_trip(name, varargin)
%ROUND_TRIP The host's function NAME on the values of the arguments, with its arrays on the device.
%   It serves what has no kernel, and any form that a method leaves out. So a bad call gets the
%   host's own error.

    if any(cellfun(@issparse, varargin))
        error('blasgpu:type', '%s: an argument is sparse; pass full(S) with a device array', name);
    end
    values = blasgpu.internal.on_host(varargin);
    refuse_wild_dimension(name, values);
    [varargout{1:nargout}] = feval(host_function(name), values{:});
    if any(cellfun(@(X) isa(X, 'blasgpu.array') && ~isempty(X), varargin))
        blasgpu.internal.announce_round_trip(name);
    end
    varargout = blasgpu.internal.on_device(varargout);
end

function refuse_wild_dimension(name, values)
    % Octave's cat and sort crash on such a dim, or fill the memory with that many extents.
    positions = 1:numel(values);
    is_dim = strcmp(name, 'cat') & positions == 1 | strcmp(name, 'sort') & positions > 1;
    for i = find(is_dim)
        dim = values{i};
        if isnumeric(dim) && ~isempty(dim) && ~(abs(dim(1)) <= 1e6)
            error('blasgpu:value', '%s: dim (argument %d) is %g, which names no dimension', ...
                  name, i, real(dim(1)));
        end
    end
end

function operation = host_function(name)
    % The gateway's commands for indexing take their subscripts one by one.
    operation = name;
    if strcmp(name, 'subsref')
        operation = @(A, varargin) A(varargin{:});
    elseif strcmp(name, 'subsasgn')
        operation = @assigned;
    elseif strcmp(name, 'subsdelete')
        operation = @without;
    end
end

function A = assigned(A, B, varargin)
    A(varargin{:}) = B;
end

function A = without(A, varargin)
    A(varargin{:}) = [];
end
