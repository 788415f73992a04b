function checks = native_value_checks()
%NATIVE_VALUE_CHECKS A gpuArray goes wherever one of Octave's own arrays does.
    checks = localfunctions();
end

function samples = one_of_each_class()
    A = [4, 0, 2; 1, 3, 0];
    samples = {A, single(A), A + 1i, single(A) * 1i, A > 1, int8(A), uint16(A), int64(A)};
end

function X = with(X, Y, varargin)
    X(varargin{:}) = Y;
end

function expect_host_result(action, varargin)
    % For what should give the same host value, whether or not its arguments are on the device.
    arrays = cellfun(@gpuArray, varargin, 'UniformOutput', false);
    expect_same(action(arrays{:}), action(varargin{:}));
end

function check_both_constructors_make_one_kind_of_value()
    for sample = one_of_each_class()
        A = sample{1};
        [G, H] = deal(gpuArray(A), blasgpu.array(A));
        expect_same([class(G), class(H)], 'gpuArraygpuArray');
        expect_same(gather(G), A);
        if ~isfloat(A)
            A = double(A);
        end
        expect_same(gather(H), A);
    end
    [a, b, c] = gather(gpuArray(1), 'text', 2);
    assert(isequal({a, b, c, gather({3})}, {1, 'text', 2, {3}}) && ~isobject(a));
end

function check_questions()
    questions = {@size, @numel, @ndims, @length, @isempty, @isnumeric, @islogical, @isfloat, ...
                 @isinteger, @isreal, @iscomplex, @isscalar, @isvector, @issquare, @ischar, @sizeof, ...
                 @(X) size(X, [2, 4]), @(X) cellfun('isempty', {X}), @(X) cellfun('length', {X}), ...
                 @(X) cellfun(@isreal, {X}), ...
                 @(X) isa(X, {'numeric', 'float', 'integer', 'single', 'logical'})};
    for sample = [one_of_each_class(), {[], 3, ones(2, 0, 3)}]
        cellfun(@(question) expect_host_result(question, sample{1}), questions);
    end
    assert(all(isa(gpuArray(1), {'gpuArray', 'blasgpu.array'})));
    expect_same(exist('gpuArray', 'class'), 8);
end

function taken = branch(condition)
    taken = false;
    if condition
        taken = true;
    end
end

function check_conditions()
    for sample = {2, 0, [], [1, 0], [1, 2; 3, 4], true, int8(-1)}
        expect_host_result(@branch, sample{1});
        expect_host_result(@(X) [X && true, false || X, branch(X > 0)], sample{1}(1:min(end, 1)) + 0);
    end
    expect_error('', 'NaN', @() branch(gpuArray(NaN)));
    [left, turns] = deal(gpuArray(3), 0);
    while left
        eval('left--;');
        turns = turns + 1;
    end
    expect_same([turns, gathered(left)], [3, 0]);
    switch gpuArray(2)
        case {1, 2}
        otherwise
            error('no case was taken');
    end
end

function check_assignment_to_a_host_array_follows_the_hosts_rules()
    previous = warning('off', 'all');
    restore = onCleanup(@() warning(previous));
    for target = [one_of_each_class(), {1:6, eye(3), 0, true, []}]
        for source = one_of_each_class()
            expect_host_result(@(Y) with_or_error(target{1}, Y, 2), source{1}(1));
            expect_host_result(@(Y) with_or_error(target{1}, Y, 1, 1:3), source{1}(1, :));
        end
    end
end

function X = with_or_error(varargin)
    try
        X = with(varargin{:});
    catch failure
        X = failure.message;
    end
end

function check_assignment_to_a_new_variable()
    x = gpuArray(single([3; 4]));
    h(2) = norm(x);
    s.r(1) = norm(x);
    columns_of(:, 2) = x;
    expect_same(gathered(h), single([0, 5]));
    expect_same(gathered(s.r), single(5));
    expect_same(gathered(columns_of), single([0, 3; 0, 4]));
end

function check_subscripts_of_a_host_array()
    [A, list] = deal(magic(4), {'a', 'b'});
    expect_host_result(@(k) A(k), [1, 5; 2, 16]);
    expect_host_result(@(i, j) A(i, j), int8(2), [true, false, true]);
    expect_host_result(@(mask) with(A, 0, mask), A > 8);
    expect_host_result(@(k) list{k}, 2);
    expect_error('Octave:index-out-of-bounds', 'out of bound', @() A(gpuArray(17)));
end

function check_ranges_and_text()
    actions = {@(X) 1:X(1), @(X) X(2):X(2):X(1), @(X) sprintf('%g,', X), @num2str, @mat2str, ...
               @(X) num2str(X, 3), @int2str, @disp, @shown, @(X) shown({X, struct('field', X)}), ...
               @printed};
    for sample = {[4, 0.5; pi, 1e3], single([3, 1]), int8([3, 1])}
        cellfun(@(action) expect_host_result(action, sample{1}), actions);
    end
    cellfun(@(X) expect_host_result(@shown, X), {[], 2, 1i, true, zeros(0, 3), ones(2, 2, 2)});
    expect_error('my:id', 'got 2', @() error('my:id', 'got %d', gpuArray(2)));
end

function text = shown(X) %#ok<INUSD>
    text = evalc('X');
end

function text = printed(X) %#ok<INUSD>
    text = evalc('fprintf(''%g\n'', X)');
end

function parts = looped(X)
    parts = {};
    for part = X
        parts{end + 1} = part; %#ok<AGROW>
    end
end

function check_loops_take_columns()
    for sample = {magic(3), 7, int8(1:3), reshape(1:12, 2, 3, 2)}
        parts = cellfun(@gathered, looped(gpuArray(sample{1})), 'UniformOutput', false);
        cellfun(@expect_same, parts, looped(sample{1}));
    end
end

function check_brackets()
    actions = {@(A, x) [A, x], @(A, x) [x'; A], @(A, x) [A, [1; 2]; single(1), 2, true], ...
               @(A, x) [[], x; 1], @(A, x) [eye(2), A; 1:4], @(A, x) A(end, end:-1:1)};
    cellfun(@(action) expect_as_host(action, {[4, 1; 2, 3], [5; 6]}), actions);
    G = gpuArray([1, 2]);
    list = [{1}, G];
    expect_same(gathered(list{2}), [1, 2]);
    expect_error('', 'vertical dimensions mismatch (1x2 vs 1x3)', @() [G; 1, 2, 3]);
    expect_error('', 'horizontal dimensions mismatch (1x2 vs 2x1)', @() [1, 2; G, G'; 3]);
    expect_error('blasgpu:type', 'sparse', @() [G, sparse(1)]);
end

function check_every_operator_with_every_kind_of_host_operand()
    G = [4, 1; 2, 3];
    identity = eye(2);
    for symbol = strsplit('+ - * / \ .* ./ .\ .^ < <= == >= > ~= & |')
        operation = str2func(['@(X, Y) X ', symbol{1}, ' Y']);
        for other = {2, single(2), true, 1:2, 2 * identity, identity(:, [2, 1]), [2, 0; 1, 4]}
            options = {'ulps', 16, 'round_trip', true, 'on_host'};
            expect_as_host(operation, {G, other{1}}, options{:}, 2);
            expect_as_host(operation, {other{1}, G}, options{:}, 1);
        end
    end
    for action = {@(X) -X, @(X) +X, @(X) ~X, @(X) X', @(X) X.', @(X) X' * X, @(X) X' \ X, @(X) X^2}
        expect_as_host(action{1}, {G + 1i}, 'ulps', 64);
    end
end

function check_octaves_iterative_solvers()
    [A, b] = deal([4, 1; 1, 3], [1; 2]);
    for solver = {@pcg, @bicgstab, @gmres}
        for right_side = {b, gpuArray(b)}
            [x, flag] = solver{1}(gpuArray(A), right_side{1});
            assert(flag == 0 && norm(gather(x) - A \ b) < 1e-6);
        end
    end
end

function check_cellfun_collects_device_results()
    G = gpuArray([3, 0; 4, 2]);
    expect_same(gathered(arrayfun(@(k) norm(G(:, k)), 1:2)), [5, 2]);
    expect_same(gathered(cellfun(@(X) sum(X(:)), {G; 2 * G})), [9; 18]);
end

function check_functions_called_by_name()
    actions = {@(A) cell2mat({A, 2 * A; A, A}), @(A) cell2mat({A, [1; 2]}), ...
               @(A) builtin('cat', 3, A, A), @(A) builtin('vertcat', A, A), ...
               @(A) cellfun('sum', {A(:), A(1, :)}), @(A) feval('cat', 2, A, A)};
    cellfun(@(action) expect_as_host(action, {[4, 1; 2, 3]}), actions);
    expect_same(cellfun('size', {gpuArray(1:3)}, 2), 3);
end

function check_builtins_with_no_method_get_the_values()
    previous = warning('off', 'blasgpu:roundTrip');
    restore = onCleanup(@() warning(previous));
    actions = {@(X) char(X + 97), @(X) builtin('cbrt', X), ...
               @(X) full(sparse(X)), @(X) ones(X(1), X(2)), ...
               @(X) builtin('sort', X), @(X) cell2mat(num2cell(X)), @(X) isdefinite(X * X')};
    for action = actions
        expect_same(gather(action{1}(gpuArray([4, 1; 2, 3]))), action{1}([4, 1; 2, 3]));
    end
end

function check_files_hold_the_values()
    file = tempname();
    remove = onCleanup(@() delete(file));
    samples = [one_of_each_class(), {pi, [], ones(2, 1, 2)}];
    samples(4) = [];    % Octave 7 cannot write its own complex singles to HDF5.
    saved = struct('before', 1, 'G', gpuArray(pi * [1, 2]), 'later', 2);
    saved.list = cellfun(@gpuArray, samples, 'UniformOutput', false);
    for format = {'-text', '-binary', '-zip', '-hdf5', '-v6', '-v7'}
        save(format{1}, file, '-struct', 'saved');
        loaded = load(file);
        expect_same(isa(loaded.G, 'gpuArray'), format{1}(2) ~= 'v');
        expect_same([loaded.before, gather(loaded.G), loaded.later], [1, pi, 2 * pi, 2]);
        cellfun(@(G, A) expect_same(gather(G), A), loaded.list, samples);
    end
    G = gpuArray([1, 2; 3, 4]); %#ok<NASGU>
    save('-ascii', file, 'G');
    expect_same(load(file), [1, 2; 3, 4]);
    save('-v4', file, 'G');
    expect_same(getfield(load(file), 'G'), [1, 2; 3, 4]);
    expect_error('', 'unable to open', @() save(fullfile(file, 'nowhere'), 'G'));
    expect_same(class(saved.G), 'gpuArray');
end

function check_constructors_take_gpuarray_and_like()
    model = gpuArray(single(1));
    for name = {'zeros', 'ones', 'eye', 'NaN', 'nan', 'Inf', 'inf'}
        expected = full(feval(name{1}, 2, 3, 'single'));
        assert(isa(expected, 'single') && ~isobject(expected));
        expect_same(gathered(feval(name{1}, 2, 3, 'single', 'gpuArray')), expected);
        expect_same(gathered(feval(name{1}, [2, 3], 'like', model)), expected);
    end
    expect_same(gathered([true(1, 'gpuArray'), false(1, 'gpuArray')]), [true, false]);
    for G = {rand(2, 3, 'like', model), randn(2, 3, 'single', 'gpuArray'), ...
             randi(5, 2, 3, 'like', model), randi(5, [2, 3], 'single', 'gpuArray')}
        expect_same(0 * abs(gathered(G{1})), zeros(2, 3, 'single'));
    end
    expect_same(gathered(gpuArray.ones(1, 2)), [1, 1]);
    expect_same(gathered(blasgpu.array.ones(1, 2)), [1, 1]);
    expect_same(zeros(1, 2, 'like', single(1)), single([0, 0]));
    expect_same(randi([3, 3], 1, 2, 'int8'), int8([3, 3]));
    assert(~isempty(strfind(get_help_text('zeros'), 'all 0')));
end

function check_assignment_never_shows_through_a_copy()
    A = magic(3);
    G = gpuArray(A);
    reader = @() G;
    kept = {G, G', reshape(G, 1, []), G(:), G(:, 2)};
    G(:, 2) = 0;
    G(1) = -1;
    cellfun(@(K, X) expect_same(gathered(K), X), [kept, {reader()}], {A, A', A(:)', A(:), A(:, 2), A});
    expect_same(gathered(with(G, 7, 9)), [-1, 0, 6; 3, 0, 7; 4, 0, 7]);
    expect_same(gathered(subsasgn(G, substruct('()', {9}), 7)), [-1, 0, 6; 3, 0, 7; 4, 0, 7]);
    expect_same(gathered(G), [-1, 0, 6; 3, 0, 7; 4, 0, 2]);

    x = gpuArray(1:4);
    step = blasgpu.capture(@(y) x + y, 0);
    x(end:-1:1) = x;
    expect_same(gathered([x; step(0)]), [4:-1:1; 1:4]);
end
