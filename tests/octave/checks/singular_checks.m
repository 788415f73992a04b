function checks = singular_checks()
%SINGULAR_CHECKS A solve with a singular blasgpu.array gives the host's warning and result.
    checks = localfunctions();
end

function [X, identifier, rcond] = outcome(action, A, B)
    [results, identifier] = outcome_of(1, action, A, B);
    X = results{1};
    rcond = str2double(regexp(lastwarn(), '(?<=rcond = ).*', 'match', 'once'));
end

function expect_like_host(A, B, identifier)
    for action = {@(A, B) A \ B, @(A, B) B.' / A}
        % A new matrix each time, because Octave warns only once for one that is singular.
        [expected, hosts_identifier, hosts_rcond] = outcome(action{1}, A + 0, B);
        expect_same(hosts_identifier, identifier);
        for form = [device_forms(A), {A}]
            [X, actual_identifier, rcond] = outcome(action{1}, form{1}, blasgpu.array(B));
            expect_same(actual_identifier, identifier);
            assert(isnan(hosts_rcond) || abs(log(rcond / hosts_rcond)) < log(size(A, 1)));
            X = gathered(X);
            expect_same(class(X), class(expected));
            assert(norm(X - expected, 1) <= 1000 * eps(class(X)) * norm(expected, 1));
        end
    end
end

function check_a_zero_on_the_diagonal_gives_the_least_squares_solution(gemm)
    expect_like_host([1, 2; 0, 0], [1; 1], 'Octave:singular-matrix');
    A = whole_numbers(gemm, 5, 5) + 20 * eye(5);
    A(3, :) = 0;
    for T = {triu(A), tril(A)}
        expect_like_host(T{1}, whole_numbers(gemm, 5, 1), 'Octave:singular-matrix');
        expect_like_host(T{1}, whole_numbers(@zgemm_cu, 5, 2), 'Octave:singular-matrix');
    end
end

function check_a_nearly_singular_triangle_warns_and_stays_on_the_device(gemm)
    routine = traits_of(gemm);
    A = whole_numbers(gemm, 5, 5) + 20 * eye(5);
    A(3, 3) = 1e-21;
    for T = {triu(A), tril(A)}
        expect_like_host(T{1}, whole_numbers(gemm, 5, 2), 'Octave:nearly-singular-matrix');
        outcome(@mldivide, blasgpu.array(T{1}), ones(5, 2));
        expect_served([routine.name(1), 'trsm']);
    end
end

function check_the_warning_starts_where_the_hosts_does(gemm)
    % The diagonal shows nothing, but the condition doubles with each row.
    routine = traits_of(gemm);
    bits = -log2(double(eps(routine.precision)));
    for edge = {bits - 7, ''; bits - 1, 'Octave:nearly-singular-matrix'}'
        [n, identifier] = edge{:};
        A = cast(eye(n) - triu(ones(n), 1), routine.precision) * 1i^routine.is_complex;
        expect_like_host(A, ones(n, 1), identifier);
        expect_like_host(A.', ones(n, 1), identifier);
    end
end

function check_each_precision_has_its_own_verdict()
    G = blasgpu.array([1, 1; 0, 1e-10]);
    for i = 1:2
        [~, in_double] = outcome(@mldivide, G, [1; 1]);
        [~, in_single] = outcome(@mldivide, G, single([1; 1]));
        assert(isempty(in_double) && strcmp(in_single, 'Octave:nearly-singular-matrix'));
    end
end

function check_scale_alone_is_no_reason_to_warn()
    for scale = {1e-290, 1e300, single(1e-30), single(1e36)}
        for n = [2, 70]
            expect_like_host(scale{1} * triu(ones(n)), scale{1} * ones(n, 1), '');
        end
    end
    [x, identifier] = outcome(@mldivide, blasgpu.array(1e-310 * eye(2)), 1e-310 * ones(2, 1));
    assert(isempty(identifier) && isequal(x, [1; 1]));
end

function check_inf_and_nan_warn()
    for A = {[1, NaN; 0, 1], [Inf, 1; 0, 1], [1, 1e200, 0; 0, 1, 1e200; 0, 0, 1]}
        [~, identifier] = outcome(@mldivide, blasgpu.array(A{1}), ones(size(A{1}, 1), 1));
        expect_same(identifier, 'Octave:singular-matrix');
    end
end

function check_a_large_matrix_is_judged_by_all_its_columns()
    n = 2100;    % more than one panel
    G = blasgpu.array(eye(n, 'single'));
    [x, identifier] = outcome(@mldivide, triu(G), (1:n)');
    expect_served('strsv');
    assert(isempty(identifier) && isequal(x, (1:n)'));
    G(1:n - 1, n) = 4;
    [~, identifier, rcond] = outcome(@mldivide, triu(G), ones(n, 1));
    expect_same(identifier, 'Octave:nearly-singular-matrix');
    assert(abs(rcond * (4 * n - 3)^2 - 1) < 1e-3);
end

function check_a_warning_that_is_an_error_leaks_nothing()
    before = allocated_bytes();
    for pair = {0, 'Octave:singular-matrix'; 1e-22, 'Octave:nearly-singular-matrix'}'
        warning('error', pair{2}, 'local');
        expect_error(pair{2}, 'singular', @() blasgpu.array([1, 1; 0, pair{1}]) \ [1; 1]);
    end
    expect_same(allocated_bytes(), before);
end

function check_a_capture_does_not_wait_to_warn()
    U = triu(blasgpu.array([1, 1; 0, 2^-80]));
    [step, identifier] = outcome(@blasgpu.capture, @(b) U \ b, [1; 1]);
    assert(isempty(identifier));
    expect_same(gathered(outcome(@feval, step, [1; 2^-80])), [0; 1]);
end
