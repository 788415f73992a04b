function expect_expressions(expressions, shapes, has_kernels, may_stay)
%EXPECT_EXPRESSIONS Hold each expression of A and B against the host, on random operands.
%   SHAPES has a pair of sizes in each row. The first pair comes in real floats, on which a round
%   trip is a fault if HAS_KERNELS. Then come random pairs, classes and placements.
%   "2: " before an expression asks for two results. MAY_STAY lists the operands of which one
%   may stay on the host, if both are used. The default is [1, 2].

    if nargin < 4
        may_stay = [1, 2];
    end
    draws = max(str2double(getenv('EXPRESSION_DRAWS')), 3);
    floats = {'double', 'single'};
    kinds = [floats, floats, {'complex double', 'complex single', 'logical', 'int32', 'uint8'}];
    report = '';
    for i = 1:numel(expressions)
        prefix = regexp(expressions{i}, '^\d: ', 'match', 'once');
        action = str2func(['@(A, B) ', expressions{i}(numel(prefix) + 1:end)]);
        outputs = max(str2double(strtok(prefix, ':')), 1);
        has_both = all(ismember({'A', 'B'}, regexp(expressions{i}, '\w+', 'match')));
        for draw = 1:draws
            if draw == 1
                pair = shapes(1, :);
                chosen = floats(randi(2) * [1, 1]);
            else
                pair = shapes(randi(size(shapes, 1)), :);
                chosen = kinds(randi(numel(kinds)) * [1, 1]);
                if rand() < 0.5
                    chosen{randi(2)} = kinds{randi(numel(kinds))};
                end
            end
            has_specials = draw > 1 && rand() < 0.4 && all(ismember(chosen, floats));
            operands = cellfun(@(kind, shape) operand(kind, shape, has_specials), chosen, pair, ...
                               'UniformOutput', false);
            on_host = may_stay(may_stay == has_both * randi(4));
            try
                % This keeps the host's warnings out of the output.
                outcome_of(0, @expect_as_host, action, operands, 'outputs', outputs, ...
                           'ulps', 256, 'on_host', on_host, 'round_trip', draw > 1 || ~has_kernels);
            catch failure
                % The device takes a few classes that Octave does not, such as logicals in dot.
                is_accepted = ~isempty(strfind(failure.message, 'but the host says'));
                if is_accepted && ~all(cellfun(@isfloat, operands))
                    continue
                end
                report = sprintf('%s\n%s, for %s and %s, with %s on the host', report, ...
                                 failure.message, mat2str(operands{1}(:).'), ...
                                 mat2str(operands{2}(:).'), mat2str(on_host));
            end
        end
    end
    assert(isempty(report), '%s', report);
end

function X = operand(kind, shape, has_specials)
    % Few distinct values, so that there are ties and zeros.
    quarters = @() round(12 * rand(shape) - 4) / 2 .* (1 + (rand(shape) < 0.3) / 2);
    X = quarters() + 0;  % with no -0, which max and sort may place either way
    if has_specials
        specials = [NaN, NaN, Inf, -Inf];
        at = rand(shape) < 0.25;
        X(at) = specials(randi(4, nnz(at), 1));
    end
    if strncmp(kind, 'complex ', 8)
        X = cast(complex(X, abs(quarters()) + 0.25), kind(9:end));
    elseif strcmp(kind, 'logical')
        X = X > 0.5;
    elseif any(strcmp(kind, {'double', 'single'}))
        X = cast(X, kind);
    else
        X = cast(X .* 40.^(rand(shape) < 0.3), kind);
    end
end
