function checks = capture_checks()
%CAPTURE_CHECKS blasgpu.capture gives what its function would, as values.
    checks = localfunctions();
end

function [x, s] = advance(x, s, A)
    [y, t] = zgemv_dot_cu('C', s, 0, A, x, [], x);
    x = triu(A) * y - 2 * x + t;
    s = -s;
end

function check_replays_follow_their_arguments_and_change_nothing(gemm)
    [A, x] = deal(whole_numbers(gemm, 4, 4), whole_numbers(gemm, 4, 1));
    G = blasgpu.array(A);
    step = blasgpu.capture(@(x, s) advance(x, s, G), blasgpu.array(0 * x + x(1)), 0);
    [inputs, outputs] = deal(cell(1, 3));
    for i = 1:3
        inputs{i} = blasgpu.array(i * x')';
        [outputs{i}, s] = step(inputs{i}, i);
        expect_same(gathered(s), -i);
    end
    for i = 1:3
        expect_same(gathered(outputs{i}), advance(i * x, i, A));
        expect_same(gather(inputs{i}), i * x);
    end
end

function check_results_may_be_arguments_views_and_constants()
    constant = blasgpu.array([1, 2; 3, 4]);
    step = blasgpu.capture(@(a, b) deal(b, a', constant), ones(2, 3), 0, 'outputs', 3);
    [b, a, c] = step([1, 2, 3; 4, 5, 6], 7);
    step(zeros(2, 3), 0);
    assert(isequal(b, 7) && isequal(a, [1, 4; 2, 5; 3, 6]) && isequal(c, constant));
end

function check_large_products_and_solves_can_be_captured()
    A = whole_numbers(@sgemm_cu, 1024, 1024);
    U = blasgpu.array(single(2 * eye(1024)));
    step = blasgpu.capture(@(X) U \ (X' * X), zeros(1024, 'single'));
    Y = step(A);
    expect_same(gathered(Y(:, 1:3)), A' * A(:, 1:3) / 2);
end

function x = clipped(x)
    x(x > 3) = 3;
    [largest, place] = max(x);
    x = sqrt(x.^2) + sum(x(2:end)) + largest * x(place);
end

function check_reductions_masks_and_known_indices_can_be_captured()
    step = blasgpu.capture(@clipped, zeros(4, 1));
    for x = [1, 5; -2, 0; 2, 1; 0, 7]
        expect_same(gathered(step(x)), clipped(x));
    end
    step = blasgpu.capture(@(n) n + 1, blasgpu.array.zeros(1, 2, 'int8'));
    expect_same(gathered(step(int8([5, 127]))), int8([6, 127]));
    expect_error('blasgpu:type', 'must be int8 as it was', @() step([1, 2]));
end

function y = counted(x)
    global capture_calls capture_leak %#ok<GVMIS>
    capture_calls = capture_calls + 1;
    capture_leak = {capture_leak{1}, x};
    y = capture_leak{1} * x;
end

function check_a_graph_replaces_the_function_and_keeps_what_it_reads()
    global capture_calls capture_leak %#ok<GVMIS>
    [capture_calls, capture_leak] = deal(0, {blasgpu.array(2 * eye(50))});
    step = blasgpu.capture(@counted, ones(50, 1));
    expect_error('blasgpu:handle', 'captured function', @() gather(capture_leak{2}));
    has_graph = strcmp(getenv('BLASGPU_BACKEND'), 'cuda');
    capture_leak = {3};
    successor = blasgpu.array(NaN(50)); %#ok<NASGU>
    expect_same(gathered(step((1:50)')), (3 - has_graph) * (1:50)');
    expect_same(capture_calls, 2 - has_graph);
    clear global capture_calls capture_leak
end

function check_memory_goes_with_the_step()
    x = blasgpu.array(ones(1000, 1));
    before = allocated_bytes();
    step = blasgpu.capture(@(x) (x + 1) / norm(x), x);
    held = allocated_bytes();
    for i = 1:20
        x = step(x);
    end
    expect_same(allocated_bytes(), held);
    clear step
    expect_same(allocated_bytes(), before);
end

function check_a_function_that_cannot_be_captured_leaves_no_trace()
    x = blasgpu.array([1; 2]);
    inner = blasgpu.capture(@uminus, x);
    refused = {
        'blasgpu:capture', 'cannot wait', @(x) gather(x)
        'blasgpu:capture', 'cannot wait', @(x) x(x > 1)
        'blasgpu:capture', 'cannot wait', @(x) x * nnz(x)
        'blasgpu:capture', 'runs on the host', @(x) sort(1i * x)
        'blasgpu:capture', 'cannot wait', @(x) dger_cu(norm(x), x, x, x * x')
        'blasgpu:capture', 'B (argument 2) is in host memory', @(x) x + [1; 2]
        'blasgpu:capture', 'cannot wait', @(x) det(x * x')
        'blasgpu:capture', 'in a captured function', @(x) blasgpu.capture(@uminus, x)
        'blasgpu:capture', 'in a captured function', @(x) inner(x)
        'blasgpu:type', 'result 1 of f must be a blasgpu.array', @(x) 1
        'blasgpu:shape', 'does not fit', @(x) (x + 1) * x};
    before = allocated_bytes();
    for i = 1:size(refused, 1)
        expect_error(refused{i, 1:2}, @() blasgpu.capture(refused{i, 3}, x));
        expect_same(allocated_bytes(), before);
        expect_same(gather(inner(x + 1)), [-2; -3]);
    end
end

function two_outputs(step, varargin)
    [~, ~] = step(varargin{:});
end

function check_bad_arguments()
    x = blasgpu.array([1; 2]);
    step = blasgpu.capture(@(x) 2 * x, x);
    expect_error('blasgpu:shape', 'must be 2 x 1 as it was when captured', @() step(x'));
    expect_error('blasgpu:type', 'must be double as it was', @() step(single(x)));
    expect_error('blasgpu:type', 'but it is complex double', @() step(1i * x));
    expect_error('blasgpu:argumentCount', 'captured with 1', @() step(x, x));
    expect_error('blasgpu:outputCount', 'it returns 1', @() two_outputs(step, x));
    expect_error('blasgpu:type', 'must be a function handle', @() blasgpu.capture(x));
    expect_error('blasgpu:type', '(argument 3)', @() blasgpu.capture(@plus, x, {1}));
    expect_error('blasgpu:value', 'outputs', @() blasgpu.capture(@uminus, x, 'outputs', 0));
    expect_same(gather(step(x)), [2; 4]);
end
