function checks = array_error_checks()
%ARRAY_ERROR_CHECKS A bad use of blasgpu.array is an error, which changes and leaks nothing.
    checks = localfunctions();
end

function expect_refusals(identifier, cases)
    % Each row has the text of the error, and an action on a 2 x 3 matrix and a column of 4.
    [A, x] = deal(blasgpu.array([1, 2, 3; 4, 5, 6]), blasgpu.array((1:4)'));
    before = allocated_bytes();
    for i = 1:size(cases, 1)
        expect_error(identifier, cases{i, 1}, @() cases{i, 2}(A, x));
    end
    expect_same(allocated_bytes(), before);
    expect_same(gather(A), [1, 2, 3; 4, 5, 6]);
    expect_same(gather(x), (1:4)');
end

function A = assigned(A, B, varargin)
    A(varargin{:}) = B;
end

function check_mismatched_shapes()
    expect_refusals('blasgpu:shape', {
        'mtimes: B (argument 2) does not fit A: A is 2 x 3 and B is 4 x 1', @(A, x) A * x
        'A is 3 x 2 and B is 3 x 2', @(A, x) A' * ones(3, 2)
        'plus: B (argument 2) does not fit A: A is 2 x 3 and B is 4 x 1', @(A, x) A + x
        'A is 2 x 3 and B is 3 x 2', @(A, x) (2 * A) .* A'
        'A is 2 x 3 and B is 2 x 2 x 2', @(A, x) A - ones(2, 2, 2)
        'A is 2 x 3 x 2 and B is 1 x 1 x 3', @(A, x) (A + ones(1, 1, 2)) .* ones(1, 1, 3)
        'at most 8 dimensions', @(A, x) A + ones([ones(1, 8), 2])
        'must be a matrix', @(A, x) A * ones(3, 2, 2)
        'must be a matrix', @(A, x) blasgpu.array(ones(2, 2, 2))'
        'A (argument 1) must be a square matrix', @(A, x) inv(A)
        'B (argument 2) must have 3 rows', @(A, x) eye(3) \ x
        'A (argument 1) must have 4 columns', @(A, x) A / eye(4)
        'y (argument 2) must have 4 elements', @(A, x) dot(x, 1:3)
        'x (argument 1) must be a vector', @(A, x) dot(A, A)
        'the left side is 2 x 1, but the right side is 4 x 1', @(A, x) assigned(A, x, ':', 1)
        'at most 8 dimensions', @(A, x) blasgpu.array(ones([ones(1, 8), 2]))
        'x (argument 5) must have 3 elements', @(A, x) dgemv_cu('N', 1, 0, A, x)
        'alpha (argument 1) must be a numeric scalar', @(A, x) daxpy_cu(x, x, x)
        'B (argument 6) does not fit A', @(A, x) dgemm_cu(0, 0, 1, 0, A, x)});
end

function check_unsupported_types()
    expect_refusals('blasgpu:type', {
        'its class is char', @(A, x) blasgpu.array('text')
        'its class is cell', @(A, x) blasgpu.array({1})
        'is sparse', @(A, x) blasgpu.array(speye(2))
        'is a gpuArray', @(A, x) blasgpu.array(gpuArray())
        'is sparse', @(A, x) A * speye(3)
        'must be single or double, but its class is int32', @(A, x) int32(2) * A
        'its class is struct', @(A, x) A + struct()
        'its class is char', @(A, x) A - 'a'
        'must be real', @(A, x) sqrt(1i * A)
        'must be real', @(A, x) max(A, 1i)
        'must be real', @(A, x) daxpy_cu(1, 1i * x, x)
        'must be real', @(A, x) daxpy_cu(1i * x(1), x, x)
        'use zgemm_cu', @(A, x) dgemm_cu(0, 1, 1, 0, 1i * A, A)
        'must be ''single'' or ''double''', @(A, x) blasgpu.array.zeros(2, 'int8')});
end

function check_bad_values()
    expect_refusals('blasgpu:value', {
        'the index 5 is not a whole number from 1 to 4', @(A, x) x(5)
        'the index 0 is not', @(A, x) A(0:1, 1)
        'the index 1.5 is not', @(A, x) A(1, 1.5)
        'the index nan is not', @(A, x) x(NaN)
        'the index 7 is not', @(A, x) assigned(A, 0, 7)
        'must be a whole number', @(A, x) triu(A, 0.5)
        'must be a whole number', @(A, x) blasgpu.array.zeros(Inf)
        'must be a whole number', @(A, x) size(A, 0)});
    expect_refusals('blasgpu:outOfMemory', {
        'too large', @(A, x) blasgpu.array.zeros(2^40, 2^40)
        'too large', @(A, x) assigned(A, 0, 2^40, 2^40)
        'blasgpu.array.zeros: ', @(A, x) A + blasgpu.array.zeros(2^25, 2^25)});
end

function check_what_is_not_supported()
    expect_refusals('blasgpu:notSupported', {
        'needs an SVD', @(A, x) norm(A)
        'must be 2 or ''fro''', @(A, x) norm(x, 1)
        'must be 2 or ''fro''', @(A, x) norm(x, 'inf')
        'only '':'', numbers and ranges', @(A, x) x([1, 2, 4])
        'only '':'', numbers and ranges', @(A, x) x([1, 1])
        'only '':'', numbers and ranges', @(A, x) x(x > 1)
        'only '':'', numbers and ranges', @(A, x) x(x)
        'one or two subscripts', @(A, x) A(1, 1, 1)
        'in parentheses', @(A, x) A{1}
        'in parentheses', @(A, x) A.handle
        'repmat', @(A, x) repmat(A, 2)
        'reshape', @(A, x) reshape(A, 3, 2)
        'vertcat', @(A, x) vertcat(x, 1)
        'horzcat', @(A, x) horzcat(A, A)});
    expect_refusals('blasgpu:argumentCount', {
        'call it as max(A, B)', @(A, x) max(x)
        'call it as max(A, B)', @(A, x) max(A, [], 2)
        'call it as blasgpu.array(A)', @(A, x) blasgpu.array(1, 'single')});
end

function check_missing_operations_never_give_a_result()
    A = blasgpu.array(magic(3));
    actions = {@sum, @abs, @expm, @erf, @isnan, @find, @sort, @diag, @eig, @min, @int32, ...
               @(A) A ^ 2, @(A) A .^ 2, @(A) A & A, @(A) [A, A], @(A) [1; A], @(A) 1:A(1)};
    for action = actions
        try
            action{1}(A);
        catch
            continue
        end
        error('%s gave a result', func2str(action{1}));
    end
end

function check_a_forged_handle_finds_nothing()
    arrays = {blasgpu.array(1), blasgpu.array(2), blasgpu.array(3)};
    handles = cellfun(@handle_of, arrays, 'UniformOutput', false);
    [first, second] = handles{1:2};
    forged = {uint64([0, 0]), uint64([]), first(1), [first, first], intmax('uint64') * [1, 1], ...
              [first(1), second(2)], first + 1, first + uint64([1, 0]), first + uint64([0, 1])};
    for handle = forged
        G = blasgpu.array([], handle{1});
        for action = {@gather, @size, @disp, @(G) G + 1, @(G) ddot_cu(1, G)}
            expect_error('blasgpu:handle', 'has no memory', @() action{1}(G));
        end
    end
    clear G
    expect_same(cellfun(@gather, arrays), 1:3);
end

function check_a_stale_handle_never_finds_the_next_array()
    G = blasgpu.array(1:3);
    handle = handle_of(G);
    clear G
    successor = blasgpu.array(4:6);
    reused = handle_of(successor);
    expect_same(reused(1), handle(1));
    expect_error('blasgpu:handle', 'argument 2', @() successor + blasgpu.array([], handle));
    expect_same(gather(successor), 4:6);
end
