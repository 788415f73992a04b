function checks = factorisation_checks()
%FACTORISATION_CHECKS lu_cu, chol_cu, qr_cu and inv_cu, and those methods and det of blasgpu.array.
    checks = localfunctions();
end

function varargout = run_as(name, A, varargin)
    % The _cu function for a host array, and else the method. All results come back to the host.
    varargout = cell(1, nargout);
    if isobject(A)
        [varargout{:}] = feval(name, A, varargin{:});
        assert(isobject(varargout{1}));
        [varargout{:}] = gather(varargout{:});
    else
        [varargout{:}] = feval([name, '_cu'], A, varargin{:});
    end
end

function forms = all_forms(A)
    forms = [{A}, device_forms(A)];
end

function expect_factors(A, F, G)
    assert(isa(F, class(A)) && isa(G, class(A)));
    expect_small(residual_of(F, G, A), norm(double(A), 1), A);
end

function expect_unitary(Q)
    expect_small(residual_of(Q', Q, full(eye(size(Q, 2)))), 1, Q);
end

function check_lu(gemm)
    for extents = {[40, 40], [9, 4], [4, 9], [1, 3], [3, 1], [1, 1]}
        A = sample_for(gemm, extents{1});
        [hosts_l, hosts_u, hosts_p] = lu(A, 'vector');
        identity = full(eye(size(A, 1)));
        for form = all_forms(A)
            [L, U, p] = run_as('lu', form{1}, 'vector');
            expect_same(p, hosts_p);
            expect_same([size(L), size(U)], [size(hosts_l), size(hosts_u)]);
            assert(istril(L) && istriu(U) && all(L(1:size(L, 1) + 1:end) == 1));
            expect_factors(A(p, :), L, U);
            [~, ~, P] = run_as('lu', form{1}, 'matrix');
            expect_same(full(P), identity(p, :));
            [permuted, same_u] = run_as('lu', form{1});
            assert(isequal(permuted(p, :), L) && isequal(same_u, U));
            Y = run_as('lu', form{1});
            assert(isequal(tril(Y(:, 1:size(L, 2)), -1), tril(L, -1)));
            expect_same(triu(Y(1:size(U, 1), :)), U);
        end
    end
    routine = traits_of(gemm);
    Y = lu_cu(sample_for(gemm, 5, 5));
    expect_served([routine.name(1), 'getrf']);
    [~, ~, P] = lu(blasgpu.array(Y));
    [~, ~, p] = lu(blasgpu.array(Y), 'vector');
    assert(isobject(P) && ~isobject(p));
end

function check_lu_of_a_singular_matrix_is_no_error()
    [results, identifier] = outcome_of(3, @lu_cu, [1, 2; 2, 4]);
    assert(isempty(identifier) && isequal(results, {[1, 0; 0.5, 1], [2, 4; 0, 0], [0, 1; 1, 0]}));
    [L, U] = lu_cu([4, NaN; 2, 1]);
    expect_same([L, U], [1, 0, 4, NaN; 0.5, 1, 0, NaN]);
end

function check_chol(gemm)
    routine = traits_of(gemm);
    X = sample_for(gemm, 40, 40);
    A = X + X' + 50 * eye(40);
    ignored = tril(NaN(40), -1);
    for form = all_forms(A + ignored)
        [R, p] = run_as('chol', form{1});
        assert(p == 0 && istriu(R) && all(real(diag(R)) > 0) && isreal(diag(R)));
        expect_factors(A, R', R);
        expect_same(run_as('chol', form{1}, 'upper'), R);
    end
    for form = all_forms(A + ignored')
        L = run_as('chol', form{1}, 'lower');
        expect_served([routine.name(1), 'potrf']);
        assert(istril(L));
        expect_factors(A, L, L');
    end
end

function check_chol_of_an_indefinite_matrix(gemm)
    X = sample_for(gemm, 8, 8);
    for failure = {1, -1; 5, 0; 8, NaN}'
        [k, value] = failure{:};
        A = X + X' + 20 * eye(8);
        A(k, k) = value;
        for form = {A, blasgpu.array(A)}
            [R, p] = run_as('chol', form{1});
            [L, same_p] = run_as('chol', form{1}, 'lower');
            assert(isequal(p, same_p, k) && isequal(size(R), size(L), [k - 1, k - 1]));
            expect_factors(A(1:k - 1, 1:k - 1), R', R);
            expect_factors(A(1:k - 1, 1:k - 1), L, L');
            expect_error('blasgpu:notPositiveDefinite', 'must be positive definite', ...
                         @() chol_cu(form{1}));
        end
    end
    [~, p] = chol(blasgpu.array(A));
    expect_same(p, 8);
end

function check_qr(gemm)
    for extents = {[40, 40], [30, 7], [4, 9], [1, 3], [3, 1]}
        A = sample_for(gemm, extents{1});
        for options = {{}, {}; {0}, {0}; {'econ'}, {0}; {'vector'}, {}}'
            [hosts_q, hosts_r] = qr(A, options{2}{:});
            for form = {A, blasgpu.array(A')'}
                [Q, R] = run_as('qr', form{1}, options{1}{:});
                expect_same([size(Q), size(R)], [size(hosts_q), size(hosts_r)]);
                assert(istriu(R));
                expect_unitary(Q);
                expect_factors(A, Q, R);
                expect_small(R - hosts_r, 10 * norm(A, 1), A);
                expect_small(run_as('qr', form{1}, options{1}{:}) - qr(A), 10 * norm(A, 1), A);
            end
        end
    end
    routine = traits_of(gemm);
    [~, ~] = qr_cu(sample_for(gemm, 9, 4));
    names = {'orgqr', 'ungqr'};
    expect_served([routine.name(1), names{1 + routine.is_complex}]);
end

function check_qr_with_b(gemm)
    for extents = {[12, 5], [5, 12]}
        A = sample_for(gemm, extents{1});
        for B = {sample_for(gemm, size(A, 1), 1), sample_for(@zgemm_cu, size(A, 1), 3)}
            for options = {{}, {0}, {'econ'}}
                [Q, expected_r] = qr_cu(A, options{1}{:});
                for form = {A, blasgpu.array(A)}
                    [C, R] = run_as('qr', form{1}, B{1}, options{1}{:});
                    expect_same(R, expected_r);
                    expect_same(class(C), class(A));
                    expect_small(residual_of(Q', B{1}, C), norm(B{1}, 1), A);
                end
            end
        end
    end
end

function check_qr_with_pivots(gemm)
    A = sample_for(gemm, 7, 4) .* [1, 100, 0.1, 10];
    cases = {{}, 7, false; {'matrix'}, 7, false; {'vector'}, 7, true; {0}, 4, true
             {'econ'}, 4, false; {'econ', 'vector'}, 4, true};
    for row = cases'
        [options, inner, is_vector] = row{:};
        for form = {A, blasgpu.array(A)}
            [Q, R, P] = run_as('qr', form{1}, options{:});
            if ~is_vector
                P = (1:4) * P;
            end
            assert(isequal(P, [2, 4, 1, 3]) && isequal(size(Q), [7, inner]));
            expect_factors(A(:, P), Q, R);
        end
    end
end

function check_inv(gemm)
    A = sample_for(gemm, 35, 35) + 20 * eye(35);
    several_panels = sample_for(gemm, 140, 140) + 40 * eye(140);
    cases = {A, @(X) true; A + A', @ishermitian; triu(A), @istriu; 1e-3 * A(1), @isscalar
             tril(A) - 15 * eye(35), @istril; several_panels + several_panels', @ishermitian};
    for row = cases'
        [M, has_structure] = row{:};
        for form = all_forms(M)
            [X, rcond] = run_as('inv', form{1});
            assert(isa(X, class(M)) && isa(rcond, class(M)) && has_structure(X));
            scale = norm(double(M), 1) * norm(double(X), 1);
            expect_small(residual_of(X, M, full(eye(size(M)))), scale, M);
            assert(abs(rcond * scale - 1) < 1e-3);
        end
    end
end

function check_inv_warns_as_the_host_does(gemm)
    routine = traits_of(gemm);
    unit = cast(1i^routine.is_complex, routine.precision);
    for A = {[1, 2; 2, 4], [1, 2; 0, 0], zeros(2), [1, NaN; 2, 3], [1, Inf; 2, 3], 0, Inf, ...
             [1, 1; 0, 2^-70], [1, 2^-70; 1, 0]}
        [expected, identifier] = outcome_of(1, @inv, unit * A{1});
        for form = {unit * A{1}, blasgpu.array(unit * A{1})}
            [X, actual] = outcome_of(1, @run_as, 'inv', form{1});
            expect_same(actual, identifier);
            expect_same(X{1}, expected{1});
            [results, actual] = outcome_of(2, @run_as, 'inv', form{1});
            assert(isempty(actual) && ~(results{2} > 1e-20));
        end
    end
end

function check_det(gemm)
    for n = [1, 2, 7, 20]
        A = sample_for(gemm, n, n);
        for form = device_forms(A)
            [d, rcond] = run_as('det', form{1});
            condition = cond(double(A), 1);
            expect_same(class(d), class(A));
            assert(abs(d / det(double(A)) - 1) < 30 * n * condition * eps(class(A)));
            assert(rcond * condition > 0.99 && rcond * condition < 5);
        end
    end
    cases = {[1, 2; 2, 4], 0; [0, 1; 1, 0], -1; [], 1; [1, NaN; 1, 2], NaN; 2^600 * eye(2), Inf
             diag(2.^[900, 900, -900, -900]), 1};
    for row = cases'
        expect_same(gathered(det(blasgpu.array(row{1}))), row{2});
    end
end

function check_empty_matrices()
    for A = {[], zeros(3, 0, 'single'), zeros(0, 3)}
        for call = {'lu', 1, {}; 'lu', 2, {}; 'lu', 3, {}; 'qr', 1, {}; 'qr', 2, {}; 'qr', 2, {0}}'
            [name, count, options] = call{:};
            expected = outcome_of(count, str2func(name), A{1}, options{:});
            for form = {A{1}, blasgpu.array(A{1})}
                assert(isequal(outcome_of(count, @run_as, name, form{1}, options{:}), expected));
            end
        end
    end
    assert(isequal(outcome_of(2, @chol_cu, []), {[], 0}));
    assert(isequal(outcome_of(2, @inv_cu, []), {[], Inf}));
end

function [R, X, Q] = factor_all(A)
    R = chol(A);
    X = inv(A);
    [Q, ~] = qr(A);
end

function check_factorisations_can_be_captured()
    step = blasgpu.capture(@factor_all, eye(3));
    A = [4, 2, 0; 2, 5, 2; 0, 2, 5];
    [R, X, Q] = step(A);
    expect_factors(A, gathered(R)', gathered(R));
    expect_factors(full(eye(3)), gathered(X), A);
    expect_small(tril(gathered(Q)' * A, -1), norm(A, 1), A);
    if strcmp(getenv('BLASGPU_BACKEND'), 'cuda')
        [R, X, ~] = step(ones(3));
        assert(all(all(isnan([gather(R), gather(X)]))));
    end
    for refused = {@chol, @lu, @inv}
        expect_error('blasgpu:capture', 'cannot wait', ...
                     @() blasgpu.capture(refused{1}, A, 'outputs', 2));
    end
end

function check_bad_arguments()
    before = allocated_bytes();
    refused = {
        'value', 'must be ''matrix'' or ''vector''', 1, @lu_cu, {1, 'rows'}
        'type', 'outputForm (argument 2) must be text', 1, @lu_cu, {1, 0.1}
        'outputCount', 'it returns 3', 4, @lu_cu, {1}
        'shape', 'must be a matrix', 1, @lu_cu, {ones(2, 2, 2)}
        'type', 'its class is int32', 1, @lu_cu, {int32(1)}
        'shape', 'must be a square matrix, but it is 2 x 3', 1, @chol_cu, {ones(2, 3)}
        'value', 'must be ''upper'' or ''lower''', 1, @chol_cu, {1, 'vector'}
        'value', 'must be 0, ''econ''', 2, @qr_cu, {1, 'thin'}
        'value', 'must be 0, ''econ''', 2, @qr_cu, {1, 1, 1}
        'shape', 'B (argument 2) must have 2 rows', 2, @qr_cu, {ones(2), ones(3, 1)}
        'outputCount', 'with B', 3, @qr_cu, {ones(2), ones(2, 1)}
        'shape', 'must be a square matrix', 1, @inv_cu, {ones(2, 3)}
        'type', 'is sparse', 1, @inv_cu, {speye(2)}};
    for row = refused'
        expect_error(['blasgpu:', row{1}], row{2}, @() outcome_of(row{3}, row{4}, row{5}{:}));
    end
    clear refused row
    expect_as_host(@det, {ones(2, 3)});
    expect_same(allocated_bytes(), before);
end
