function inputs = mutated(entry, odd)
%MUTATED The good inputs of an entry point, changed in a few random ways.

    inputs = entry.inputs;
    % The host itself would walk along a vast extent in a call that a method leaves to it.
    allows_vast = ~entry.is_method;
    if rand() < 0.4
        inputs = resized(inputs, [0, 0, 1, 1, 2, 3, 7, odd.vast * allows_vast * [1, 1]]);
    end
    for change = 1:floor(3 * rand())
        at = ceil(numel(inputs) * rand());
        chance = rand();
        if chance < 0.05 || at == 0
            inputs(end + 1) = pick(odd.values); %#ok<AGROW>
        elseif chance < 0.1
            inputs = inputs(1:at - 1);
        elseif chance < 0.15 && allows_vast
            inputs(at) = pick(odd.huge);
        elseif chance < 0.45
            inputs(at) = pick(odd.values);
        else
            inputs{at} = disguised(inputs{at});
        end
    end
    if entry.is_method && ~reaches_our_method(entry, inputs)
        inputs = mutated(entry, odd);
    end
end

function chosen = pick(choices)
    chosen = choices(ceil(numel(choices) * rand()));
end

function inputs = resized(inputs, choices)
    % Extents that agreed still do, so that many of the calls succeed.
    new_extent = [1, choices(ceil(numel(choices) * rand(1, 20)))];
    for i = 1:numel(inputs)
        X = inputs{i};
        if ~isnumeric(X) || isscalar(X) || isempty(X)
            continue
        end
        extents = new_extent(size(X));
        is_vast = extents > 100;
        extents(is_vast & (cumsum(is_vast) > 1 | all(extents > 0))) = 0;
        inputs{i} = ones(extents);
        if isobject(X)
            inputs{i} = blasgpu.array(inputs{i});
        end
    end
end

function X = disguised(X)
    % The same shape in another form.
    if isobject(X) || ~isfloat(X) || issparse(X) || ndims(X) > 8 || any(abs(X(:)) > 100)
        return
    end
    switch ceil(10 * rand())
        case 1
            X = single(X);
        case 2
            X = 1i * X;
        case 3
            kind = pick({'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'});
            X = cast(real(X), kind{1});
        case 4
            X = X ~= 0;
        case 5
            X = NaN * X;
        case 6
            X = blasgpu.array(single(X));
        case 7
            X = conj(blasgpu.array(1i * X));
        case 8
            if ismatrix(X) && ~isempty(X)
                X = blasgpu.array(X')';
            end
        otherwise
            X = blasgpu.array(X);
    end
end

function answer = reaches_our_method(entry, inputs)
    % The host chooses by the first object, or in indexing and disp by the first input.
    first = find(cellfun(@isobject, inputs), 1);
    needs_first = any(strcmp(entry.name, {'subsref', 'subsasgn', 'end', 'disp'}));
    answer = ~isempty(first) && isa(inputs{first}, 'blasgpu.array') && ~(needs_first && first > 1);
    answer = answer && ~(strcmp(entry.name, 'subsasgn') && numel(inputs) < 2);
end
