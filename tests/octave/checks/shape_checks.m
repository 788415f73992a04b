function checks = shape_checks()
%SHAPE_CHECKS Rearranging, joining and making arrays on the device.
    checks = localfunctions();
end

function made = samples()
    X = reshape(1:12, 2, 3, 2);
    made = {X, X(:, :, 1) + 1i, int8(X(1, :, :)), X(:, 1) > 1, single(1:3), zeros(0, 3), 7};
end

function check_rearranging()
    actions = {@(A) reshape(A, [], 1), @(A) reshape(A, 3, []), @(A) reshape(A, [1, 2, 3, 1]), @squeeze, ...
               @(A) reshape(A, -2, -3), @(A) reshape(A, [], []), @(A) reshape(A, 6), ...
               @(A) permute(A, [2, 1, 3]), @(A) permute(A, [3, 1, 4, 2]), @(A) permute(A, [2, 1]), ...
               @(A) permute(A, [1, 1, 2]), @(A) repmat(A, 2), @(A) repmat(A, 1, 3), ...
               @(A) repmat(A, [2, 1, 1, 2]), @(A) repmat(A, 0, 2), @(A) repmat(A, -1, 1), @transpose};
    for action = actions
        for A = samples()
            expect_as_host(action{1}, A);
        end
    end
    expect_as_host(@(A) repmat(A, 2 * ones(1, 8)), {reshape(1:256, 2 * ones(1, 8))});
end

function check_reshaping_copies_nothing()
    G = blasgpu.array(ones(20, 1, 30));
    before = allocated_bytes();
    views = {G(:), reshape(G, 30, []), squeeze(G), permute(G, [2, 1, 3])};
    expect_same(allocated_bytes(), before);
    expect_same(cellfun(@(X) size(X, 1), views), [600, 30, 20, 1]);
end

function check_a_reshaped_trapezoid_is_not_taken_for_a_triangle()
    A = [4, 1, 0, 2, 1, 0, 3, 1; 9, 3, 1, 0, 5, 1, 1, 7];
    expect_as_host(@(A) reshape(triu(A), 4, 4) \ ones(4, 1), {A}, 'ulps', 64);
end

function check_joining()
    for A = [samples(), {[]}]
        for action = {@(A) [A, A], @(A) [A; []; -A], @(A) cat(3, A, A), @(A) cat(5, [], A, A), @(A) [A, 1]}
            expect_as_host(action{1}, A, 'round_trip', isempty(A{1}));
        end
    end
    classes = {[2.5, 300], single([1, 2]), [true, false], int8([1, -2]), uint16([300, 2])};
    for A = classes
        for B = classes
            expect_as_host(@vertcat, [A, B]);
            expect_as_host(@(A, B) horzcat(A(1), B, A), [A, B], 'on_host', 1);
        end
    end
    expect_as_host(@vertcat, {[1i, 2], single([3, 4])});
    expect_as_host(@vertcat, {zeros(1, 0), [1, 2]}, 'round_trip', true);
end

function check_diagonals_and_triangles()
    for A = samples()
        for k = [-2, 0, 1]
            for action = {@diag, @triu, @tril}
                expect_as_host(@(A) action{1}(A, k), A, 'round_trip', k == -2);
            end
        end
    end
end

function check_filled_arrays()
    for name = {'zeros', 'ones', 'NaN', 'Inf', 'true', 'false', 'eye'}
        make = @(varargin) gathered(blasgpu.internal.gateway(['blasgpu.array.', name{1}], varargin{:}));
        for sizes = {{}, {3}, {2, 3}, {[3, 2]}, {-1, 2}}
            expect_same(make(sizes{1}{:}, 'gpuArray'), full(feval(name{1}, sizes{1}{:})));
        end
    end
    expect_same(gathered(blasgpu.array.ones(2, 1, 3, 'uint8')), ones(2, 1, 3, 'uint8'));
    expect_same(gathered(blasgpu.array.eye(2, 'like', blasgpu.array.true(1))), logical(eye(2)));
    expect_same(gathered(blasgpu.array.NaN(1, 2, 'like', single(1))), NaN(1, 2, 'single'));
    expect_error('blasgpu:type', 'single or double', @() blasgpu.array.Inf(2, 'int8'));
    expect_error('blasgpu:type', 'class of numbers', @() blasgpu.array.ones(2, 'cell'));
    expect_error('blasgpu:shape', 'two dimensions', @() blasgpu.array.eye(2, 2, 2));
end

function check_ranges()
    for ends = {{1, 5}, {0, 0.1, 0.3}, {5, -2, 0}, {3, 1}, {single(1), 3}, {int8(1), 3}}
        range = blasgpu.internal.gateway('blasgpu.array.colon', ends{1}{:});
        expect_same(gathered(range), colon(ends{1}{:}));
    end
end

function check_random_numbers_follow_the_hosts_seed()
    draw = @() gather([blasgpu.array.rand(1e4, 1), blasgpu.array.randn(1e4, 1), blasgpu.array.randi([-1, 2], 1e4, 1)]);
    rng(5);
    [first, second] = deal(draw(), draw());
    rng(5);
    expect_same(draw(), first);
    assert(~any(any(first(:, 1:2) == second(:, 1:2))));
    assert([mean(first); var(first)], [0.5, 0, 0.5; 1 / 12, 1, 1.25], 0.06);
    expect_same(unique(first(:, 3)), (-1:2)');

    Z = gather(blasgpu.array.randn(1e4, 1, 'like', single(1i)));
    assert(isa(Z, 'single') && abs(var(real(Z)) - 0.5) < 0.05 && abs(var(imag(Z)) - 0.5) < 0.05);
    expect_error('blasgpu:capture', 'same numbers', @() blasgpu.capture(@(x) x + blasgpu.array.rand(), 1));
end

function check_large_diagonal_matrices_and_ranges_arrive_whole()
    for X = {eye(120, 110), single(diag(1i * (1:100))), 0:0.1:0.3, 5:-2:-6}
        expect_same(gathered(blasgpu.array(X{1})), full(X{1}));
    end
end
