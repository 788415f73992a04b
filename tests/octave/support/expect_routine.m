function expect_routine(routine, leading, arrays, varargin)
%EXPECT_ROUTINE Fail unless ROUTINE, from routines_like, returns the further arguments.
%   LEADING holds its flags and scalars. It is called with ARRAYS as they are, and again with one
%   of them single. Each time the back end under test must run it, and leave the arrays alone.

    expect_results(routine, leading, arrays, varargin, 'double');
    chosen = ceil(numel(arrays) * rand());
    arrays{chosen} = single(arrays{chosen});
    expect_results(routine, leading, arrays, varargin, routine.precision);
end

function expect_results(routine, leading, arrays, expected, result_class)
    % Negation makes copies that share no memory with the arrays.
    negated = cellfun(@uminus, arrays, 'UniformOutput', false);
    actual = cell(size(expected));
    [actual{:}] = routine.call(leading{:}, arrays{:});
    expect_served(routine.name);
    context = [routine.name, ' ', leading{cellfun(@ischar, leading)}];
    for i = 1:numel(arrays)
        assert(isequaln(-arrays{i}, negated{i}), '%s changed array %d', context, i);
    end
    for i = 1:numel(expected)
        assert(isa(actual{i}, result_class), '%s: output %d is %s', context, i, class(actual{i}));
        assert(isequal(size(actual{i}), size(expected{i})), '%s: output %d has the size %s', ...
               context, i, mat2str(size(actual{i})));
        errors = abs(double(actual{i}(:)) - expected{i}(:));
        limit = 16 * double(eps(routine.precision)) * norm(expected{i}(:), Inf);
        assert(all(errors <= limit), '%s: output %d is off by %g', context, i, norm(errors, Inf));
    end
end
