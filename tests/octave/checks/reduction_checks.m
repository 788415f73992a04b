function checks = reduction_checks()
%REDUCTION_CHECKS Reductions, running totals, sort and find give what the host's give.
    checks = localfunctions();
end

function made = samples()
    X = mod(7 * reshape(1:24, 2, 3, 4), 5) - 1;
    made = {X, single(X(:, :, 1)), X(1, :, 2), X(1, 1, :), X(:, :, 2) > 0, int8(40 * X(:, :, 3)), ...
            [NaN, 1, 0; NaN, -Inf, 0], 3};
end

function expect_along_each_dimension(action, X, varargin)
    for dimension = {{}, {1}, {2}, {3}}
        expect_as_host(@(X) action(X, dimension{1}{:}), {X}, varargin{:});
    end
end

function check_totals_and_tests()
    for action = {@sum, @prod, @mean, @sumsq, @any, @all, @cumsum, @cumprod}
        for X = [samples(), {[1i, 2; 3, -1 - 1i], zeros(0, 3), []}]
            % Octave's all takes NaN for false along a later dimension, but only if that is short.
            % Octave 10's mean leaves a logical array as it is along a dimension of 1.
            if isequal(action{1}, @mean) && islogical(X{1})
                expect_as_host(@(X) [mean(X), mean(X, 2)'], X, 'ulps', 2);
            elseif ~(isequal(action{1}, @all) && any(isnan(X{1}(:))))
                expect_along_each_dimension(action{1}, X{1}, 'ulps', 2);
            end
        end
        expect_as_host(@(X) action{1}(X, -1), {1:3});
    end
    expect_as_host(@all, {[NaN, 1; 1, 0]});
    expect_as_host(@(X) sum(X, 11) + cumsum(X, 11), {[1, 2; 3, 4]});
    expect_as_host(@(X) sum(X, 2, 'double'), {single([2^24, 1])});
    expect_as_host(@(X) sum(X, 'native'), {int8([127, 10, -10])}, 'round_trip', true);
end

function check_extremes_and_their_places()
    for extreme = {@max, @min}
        along = @(X, varargin) extreme{1}(X, [], varargin{:});
        for X = [samples(), {zeros(0, 3)}]
            for outputs = 1:2
                expect_as_host(extreme{1}, X, 'outputs', outputs);
                for dimension = [1, 2, 3, 11]
                    expect_as_host(@(X) along(X, dimension), X, 'outputs', outputs);
                end
            end
        end
    end
    for X = samples()
        expect_along_each_dimension(@cummax, X{1});
        expect_as_host(@cummin, X);
    end
    expect_as_host(@cummax, {[1, 3, 2]}, 'outputs', 2, 'round_trip', true);
    expect_as_host(@max, {1:3, 2}, 'outputs', 2);
end

function check_forms_that_only_matlab_has()
    X = mod(7 * reshape(1:24, 2, 3, 4), 11) - 1;
    G = blasgpu.array(X);
    for action = {@sum, @prod, @mean, @any, @all, @(X, along) max(X, [], along)}
        reduce = @(G, along) gather(blasgpu.array(action{1}(G, along)));
        expect_same(reduce(G, 'all'), double(action{1}(X(:), 1)));
        assert(reduce(G, [3, 1]), double(action{1}(reshape(permute(X, [1, 3, 2]), 8, 3), 1)), 1e-15);
    end
    [value, place] = min(G, [], 'all', 'linear');
    expect_same([gather(value), gather(place)], [-1, 11]);
    expect_same(gather(sum(blasgpu.array(zeros(0, 3)), 'all')), 0);

    N = blasgpu.array([1, NaN; 3, NaN; NaN, NaN]);
    expect_same(gather([sum(N, 'omitnan'), prod(N, 1, 'omitnan'), mean(N, 'omitnan')]), [4, 0, 3, 1, 2, NaN]);
    expect_same(gather([max(N, [], 1, 'includenan'), min(N, [], 'omitnan')]), [NaN, NaN, 1, NaN]);
    expect_same(gather(cumsum(blasgpu.array([1, 2; 3, 4])', 2, 'reverse')), [4, 3; 6, 4]);
end

function check_sort_is_stable()
    for X = [samples(), {zeros(0, 3)}]
        expect_along_each_dimension(@sort, X{1}, 'outputs', 2, 'round_trip', ismatrix(X{1}));
        expect_as_host(@sort, X, 'outputs', 2);
        expect_as_host(@(X) sort(X, 'descend'), X, 'outputs', 2);
        expect_as_host(@(X) sort(X, 2, 'descend'), X);
    end
    expect_as_host(@(X) sort(X, 'upwards'), {1:3});
end

function check_find_and_nnz()
    for X = [samples(), {0, [0, 0], zeros(2), [0; 1i], [], zeros(1, 0)}]
        for outputs = 1:3
            expect_as_host(@find, X, 'outputs', outputs, 'round_trip', outputs == 3 && ~ismatrix(X{1}));
        end
        expect_as_host(@(X) find(X, 2), X);
        expect_as_host(@(X) find(X, 2, 'last'), X, 'outputs', 2);
        expect_same(nnz(blasgpu.array(X{1})), nnz(X{1}));
    end
    expect_as_host(@(X) find(X, -1.5), {1:3});
end

function check_dot_and_norms()
    A = [1, -2, 3; 4i, 5, -6];
    for pair = {{A, single(A + 1)}, {A(2, :), (1:3)'}, {cat(3, A, A), cat(3, A, -A)}, {A, A'}, {[], []}}
        expect_as_host(@dot, pair{1});
    end
    expect_as_host(@(A) dot(A, A, 2), {A});
    for p = {1, Inf, 'inf', 'fro'}
        for X = {A, single(A(:)), [1, NaN, 2], 3, []}
            expect_as_host(@(X) norm(X, p{1}), X, 'ulps', 4);
        end
    end
    expect_as_host(@(x) norm(x) + norm(x, -Inf), {A(:)}, 'ulps', 4);
    for action = {@norm, @(A) norm(A(:), 3), @(A) norm(A, 'columns'), @(A) norm(cat(3, A, A))}
        expect_as_host(action{1}, {A}, 'round_trip', true);
    end
end
