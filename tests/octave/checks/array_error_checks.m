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

function check_methods_raise_the_hosts_errors()
    actions = {@(A, x) A * x, @(A, x) A' * ones(3, 2), @(A, x) A + x, @(A, x) (2 * A) .* A', ...
               @(A, x) A < x, @(A, x) A - ones(2, 2, 2), @(A, x) cat(3, A, A)', @(A, x) inv(A), ...
               @(A, x) eye(3) \ x, @(A, x) A / eye(4), @(A, x) dot(x, 1:3), @(A, x) A + struct(), ...
               @(A, x) int8(A) + int16(A), @(A, x) x(5), @(A, x) A(0:1, 1), @(A, x) x(x + 1), ...
               @(A, x) assigned(A, x, ':', 1), @(A, x) assigned(A, 0, 7), @(A, x) [A; x], ...
               @(A, x) reshape(A, 4, []), @(A, x) exp(A, x), @(A, x) int8(A) & int16(A), ...
               @(A, x) cat(-2, A, A), @(A, x) sort(A, 0)};
    before = allocated_bytes();
    for action = actions
        expect_as_host(action{1}, {[1, 2, 3; 4, 5, 6], (1:4)'});
    end
    expect_same(allocated_bytes(), before);
    expect_refusals('Octave:nonconformant-args', {'op1 is 2x3, op2 is 4x1', @(A, x) A * x});
    expect_refusals('Octave:index-out-of-bounds', {'out of bound', @(A, x) x(5)});
end

function check_mismatched_shapes()
    expect_refusals('blasgpu:shape', {
        'at most 8 dimensions', @(A, x) A + ones([ones(1, 8), 2])
        'at most 8 dimensions', @(A, x) blasgpu.array(ones([ones(1, 8), 2]))
        'at most 8 dimensions', @(A, x) reshape(x, [ones(1, 8), 4])
        'x (argument 5) must have 3 elements', @(A, x) dgemv_cu('N', 1, 0, A, x)
        'alpha (argument 1) must be a numeric scalar', @(A, x) daxpy_cu(x, x, x)
        'B (argument 6) does not fit A', @(A, x) dgemm_cu(0, 0, 1, 0, A, x)});
end

function check_unsupported_types()
    expect_refusals('blasgpu:type', {
        'its class is char', @(A, x) blasgpu.array('text')
        'its class is cell', @(A, x) blasgpu.array({1})
        'is sparse', @(A, x) blasgpu.array(speye(2))
        'is sparse', @(A, x) A * speye(3)
        'is sparse', @(A, x) A(sparse(true), :)
        'must be single or double, but its class is int8', @(A, x) mldivide_cu(int8(A), A)
        'must be real', @(A, x) daxpy_cu(1, 1i * x, x)
        'must be real', @(A, x) daxpy_cu(1i * x(1), x, x)
        'use zgemm_cu', @(A, x) dgemm_cu(0, 1, 1, 0, 1i * A, A)});
end

function check_bad_values()
    expect_refusals('blasgpu:value', {
        'must be a whole number', @(A, x) blasgpu.array.zeros(Inf)
        'cat: dim (argument 1) is NaN, which names no dimension', @(A, x) cat(NaN, A, A)
        'names no dimension', @(A, x) cat(-2^40, A, A)
        'names no dimension', @(A, x) cat(2^40, A, A)
        'names no dimension', @(A, x) sort(A, intmax('uint64'))
        'sort: dim (argument 3) is Inf', @(A, x) sort(1i * A, 'descend', Inf(4, 1))});
    expect_refusals('blasgpu:outOfMemory', {
        'too large', @(A, x) blasgpu.array.zeros(2^40, 2^40)
        'too large', @(A, x) assigned(A, 0, 2^40, 2^40)
        'too large', @(A, x) repmat(A, 2^53, 1)
        'blasgpu.array.zeros: ', @(A, x) A + blasgpu.array.zeros(2^25, 2^25)});
    expect_refusals('blasgpu:argumentCount', {
        'call it as blasgpu.array(A)', @(A, x) blasgpu.array(1, 'single')});
end
