function varargout = round_trip(name, varargin)
%ROUND_TRIP The host's function NAME on the values of the arguments, with its arrays on the device.
%   It serves what has no kernel, and any form that a method leaves out. So a bad call gets the
%   host's own error.

    if any(cellfun(@issparse, varargin))
        error('blasgpu:type', '%s: an argument is sparse; pass full(S) with a device array', name);
    end
    values = blasgpu.internal.on_host(varargin);
    [varargout{1:nargout}] = feval(host_function(name), values{:});
    if any(cellfun(@(X) isa(X, 'blasgpu.array') && ~isempty(X), varargin))
        blasgpu.internal.announce_round_trip(name);
    end
    varargout = blasgpu.internal.on_device(varargout);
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
