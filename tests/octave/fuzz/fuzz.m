function fuzz(count, seed)
%FUZZ Make COUNT odd calls of the public functions and methods, and print each fault.
%   A call must give results, or an error with one of our identifiers, or for a method the host's
%   own error. It must leave its inputs as they were, and keep no device memory. The last line counts
%   the calls and their outcomes.

    rng(seed);
    warning('off', 'all');
    entries = entry_points();
    odd = odd_values();
    settings = blasgpu.options();
    bytes = allocated_bytes();
    successes = 0;
    for number = 1:count
        entry = entries(1 + mod(number, numel(entries)));
        [succeeded, fault] = try_one(entry, odd);
        successes = successes + succeeded;
        if strcmp(entry.name, 'blasgpu.options')
            blasgpu.options(settings);
        end
        if allocated_bytes() ~= bytes
            fault = sprintf('%d bytes leaked', allocated_bytes() - bytes);
            bytes = allocated_bytes();
        end
        if ~isempty(fault)
            fprintf('call %d, of %s: %s\n', number, entry.name, strrep(fault, newline(), ' '));
        end
    end
    fprintf('calls %d successes %d\n', count, successes);
end

function [succeeded, fault] = try_one(entry, odd)
    inputs = mutated(entry, odd);
    outputs = cell(1, (rand() < 0.9) + (rand() < 0.15) * ceil(3 * rand()));
    before = fingerprint(inputs);
    succeeded = false;
    fault = '';
    try
        [outputs{:}] = entry.call(inputs{:});
        succeeded = true;
        fingerprint(outputs);
    catch failure
        if succeeded || ~is_clear(failure, entry, outputs)
            fault = sprintf('[%s] %s', failure.identifier, failure.message);
        end
    end
    after = fingerprint(inputs);
    if numel(after) ~= numel(before) || any(after ~= before & ~(isnan(after) & isnan(before)))
        fault = 'an input changed';
    end
    if ~isempty(fault)
        classes = cellfun(@class, inputs, 'UniformOutput', false);
        fault = [fault, '; the inputs were ', strjoin(classes, ', ')];
    end
end

function answer = is_clear(failure, entry, outputs)
    is_ours = strncmp(failure.identifier, 'blasgpu:', 8);
    is_fault = any(strcmp(failure.identifier, {'blasgpu:internal', 'blasgpu:device'}));
    % The interpreter counts the results of a class's constructor and static methods itself.
    has_extra_results = any(strcmp(entry.name, {'blasgpu.array', 'zeros'})) && numel(outputs) > 1;
    answer = ~is_fault && (is_ours || entry.is_method || has_extra_results);
end

function numbers = fingerprint(values)
    % A copy, which shares no storage with the values.
    numbers = 0;
    for i = 1:numel(values)
        X = values{i};
        if isa(X, 'blasgpu.array')
            X = gathered_unless_stale(X);
        end
        if isnumeric(X) || islogical(X) || ischar(X)
            numbers = [numbers; full(double(X(:)))]; %#ok<AGROW>
        end
    end
end

function X = gathered_unless_stale(G)
    try
        X = blasgpu.internal.gateway('gather', G);
    catch failure
        assert(strcmp(failure.identifier, 'blasgpu:handle'), '%s', failure.message);
        X = [];
    end
end
