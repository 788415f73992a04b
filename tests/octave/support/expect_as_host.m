function expect_as_host(action, inputs, varargin)
%EXPECT_AS_HOST Fail unless ACTION does to device arrays what it does to the host arrays INPUTS.
%   That is the same class, size and values on the device, or an error with the same identifier.
%   Options, each with a value:
%       'outputs'     how many results to ask for
%       'ulps'        the error allowed in a float, relative to the larger of itself and 1
%       'round_trip'  true if the host may do the work; otherwise that is a failure
%       'on_host'     the places of the inputs that stay host arrays

    options = struct('outputs', 1, 'ulps', 0, 'round_trip', false, 'on_host', []);
    for i = 1:2:numel(varargin)
        options.(varargin{i}) = varargin{i + 1};
    end
    states = {'error', 'off'};
    previous = warning(states{1 + options.round_trip}, 'blasgpu:roundTrip');
    restore = onCleanup(@() warning(previous));

    arrays = inputs;
    for i = setdiff(1:numel(inputs), options.on_host)
        arrays{i} = uploaded(inputs{i});
    end
    expected = results_or_error(action, inputs, options.outputs);
    actual = results_or_error(action, arrays, options.outputs);
    try
        compare(actual, expected, options.ulps);
    catch failure
        given = cellfun(@(X) [class(X), mat2str(size(X))], inputs, 'UniformOutput', false);
        error('%s of %s: %s', func2str(action), strjoin(given, ', '), failure.message);
    end
end

function G = uploaded(X)
    % By chance, a matrix is stored by rows, and conjugated.
    if ismatrix(X) && rand() < 0.5
        G = blasgpu.internal.gateway('gpuArray', X')';
    else
        G = blasgpu.internal.gateway('gpuArray', X);
    end
end

function results = results_or_error(action, inputs, count)
    results = cell(1, count);
    try
        [results{:}] = action(inputs{:});
    catch failure
        results = struct('identifier', failure.identifier, 'message', failure.message);
    end
end

function compare(actual, expected, ulps)
    if isstruct(expected)
        assert(isstruct(actual), 'there is a result, but the host says: %s', expected.message);
        assert(strcmp(actual.identifier, expected.identifier), 'the error is %s', actual.message);
        return
    elseif isstruct(actual)
        error('the error is %s', actual.message);
    end
    for i = 1:numel(expected)
        [X, Y] = deal(actual{i}, full(expected{i}));
        % The classdef brings a comparison to the host.
        if ~islogical(X) || isa(X, 'blasgpu.array')
            X = gathered(X);
        end
        if ulps > 0 && isfloat(Y) && isa(X, class(Y)) && isequal(size(X), size(Y))
            is_close = abs(X - Y) <= ulps * eps(class(Y)) * max(abs(Y), 1) & isfinite(Y);
            X(is_close) = Y(is_close);
        end
        expect_same(X, Y);
    end
end
