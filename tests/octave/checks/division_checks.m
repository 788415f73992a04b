function checks = division_checks()
%DIVISION_CHECKS mldivide_cu, pagemldivide_cu, and \, / and pagemldivide of blasgpu.array.
    checks = localfunctions();
end

function expect_solution(A, X, B)
    expect_same(class(X), class(A(1) * B(1)));
    expect_small(residual_of(A, X, B), norm(double(A), 1) * norm(double(X), 1), X);
end

function expect_near(X, expected)
    expect_same(size(X), size(expected));
    assert(norm(X(:) - expected(:)) <= 2000 * eps(class(X)) * norm(expected(:)));
end

function check_the_values_choose_the_method(gemm)
    routine = traits_of(gemm);
    n = 37;
    A = sample_for(gemm, n, n);
    H = A + A' + 40 * eye(n);
    [almost_hermitian, indefinite, almost_upper] = deal(H, H, triu(H));
    almost_hermitian(n, n - 1) = H(n, n - 1) * (1 + 4 * eps(routine.precision));
    indefinite(n, n) = 1e-3;
    almost_upper(n, n - 1) = 1;
    cases = {A, 'getrs'; H, 'potrs'; triu(H), 'trsm'; tril(H), 'trsm'; -H, 'getrs'
             almost_hermitian, 'getrs'; indefinite, 'getrs'; almost_upper, 'getrs'
             almost_upper.', 'getrs'};
    if routine.is_complex
        cases(end + 1, :) = {A + A.' - 2i * imag(A .* eye(n)) + 40 * eye(n), 'getrs'};
    end
    B = sample_for(gemm, n, 3);
    for one = cases'
        expect_solution(one{1}, mldivide_cu(one{1}, B), B);
        expect_served([routine.name(1), one{2}]);
        for form = [device_forms(one{1}), {1 * blasgpu.array(one{1})}]
            X = form{1} \ B;
            expect_served([routine.name(1), one{2}]);
            expect_solution(one{1}, gathered(X), B);
            expect_solution(one{1}.', gathered(B.' / form{1}).', B);
            expect_same(gather(form{1}), one{1});
        end
    end
end

function check_large_systems(gemm)
    A = sample_for(gemm, 300, 300) + 40 * eye(300);
    b = sample_for(gemm, 300, 1);
    for M = {A, A + A'}
        [X, identifier] = outcome_of(1, @mldivide_cu, M{1}, b);
        assert(isempty(identifier));
        expect_solution(M{1}, X{1}, b);
    end
end

function check_least_squares_and_shortest_solutions(gemm)
    for extents = {[40, 7], [7, 40], [5, 1], [1, 5]}
        A = sample_for(gemm, extents{1});
        for B = {sample_for(gemm, size(A, 1), 1), sample_for(@zgemm_cu, size(A, 1), 3)}
            expected = pinv(double(A)) * double(B{1});
            expect_near(mldivide_cu(A, B{1}), expected);
            for form = device_forms(A)
                expect_near(gathered(form{1} \ B{1}), expected);
                expect_near(gathered(B{1}' / form{1}'), expected');
            end
        end
    end
end

function check_mixed_classes()
    kinds = {@sgemm_cu, @dgemm_cu, @cgemm_cu, @zgemm_cu};
    for of_a = kinds
        A = sample_for(of_a{1}, 6, 6) + 9 * eye(6);
        for of_b = kinds
            B = sample_for(of_b{1}, 6, 2);
            for M = {A, triu(A), A + A'}
                expect_solution(M{1}, mldivide_cu(M{1}, B), B);
                expect_solution(M{1}, gathered(mldivide_cu(M{1}, blasgpu.array(B))), B);
            end
        end
    end
    expect_same(mldivide_cu([true, true; false, true], [true; true]), [0; 1]);
    expect_same(mldivide_cu(2 * eye(3), eye(3)), full(eye(3)) / 2);
    expect_near(mldivide_cu(1:3, 14), (1:3)');
    assert(~isreal(blasgpu.array(1i * eye(2)) * 1i \ [1; 2]));
end

function check_scalars_and_empty_operands()
    pairs = {2, [1, 2; 3, 4]; 0, [1, 0]; single(4i), ones(2, 1, 3); [], zeros(0, 3); 2, []
             zeros(0, 3), zeros(0, 2); zeros(3, 0), ones(3, 2, 'single'); zeros(2), zeros(2, 0)};
    for pair = pairs'
        expected = pair{1} \ pair{2};
        expect_same(mldivide_cu(pair{:}), expected);
        expect_same(gathered(blasgpu.array(pair{1}) \ pair{2}), expected);
    end
end

function expect_hosts_outcome(A, B)
    [expected, identifier] = outcome_of(1, @mldivide, A + 0, B);
    for form = {A, blasgpu.array(A)}
        [X, actual] = outcome_of(1, @mldivide_cu, form{1}, B);
        expect_same(actual, identifier);
        if isobject(X{1})
            X{1} = gather(X{1});
        end
        expect_same(X{1}, expected{1});
    end
end

function check_singular_and_deficient_systems_get_the_hosts_answer(gemm)
    routine = traits_of(gemm);
    unit = cast(1i^routine.is_complex, routine.precision);
    low = whole_numbers(gemm, 12, 3) * whole_numbers(gemm, 3, 12);
    matrices = {[1, 2; 2, 4], zeros(3), ones(4), hilb(16), [1, NaN; 2, 4], [1, Inf; 2, 4], low, ...
                low(:, 1:5), low(1:5, :), zeros(3, 2), [1, 2; 3, NaN; 5, 6], [1, 1; 1, 1 + 1e-30]};
    for A = matrices
        expect_hosts_outcome(unit * A{1}, unit * (1:size(A{1}, 1))');
    end
    [~, identifier, count] = outcome_of(1, @mldivide_cu, unit * [1, 2; 2, 4], [1; 2]);
    assert(strcmp(identifier, 'Octave:singular-matrix') && count == 1);
end

function check_inf_and_nan_stay_in_their_columns_of_b()
    [X, identifier] = outcome_of(1, @mldivide_cu, [4, 1; 2, 3], [NaN, 5, Inf; 1, 5, 1]);
    assert(isempty(identifier) && isequal(isfinite(X{1}), [0, 1, 0; 0, 1, 0]));
    expect_near(X{1}(:, 2), [1; 1]);
end

function check_scale_alone_keeps_a_system_from_the_host()
    for scale = {1e-290, 1e290, single(1e-30), single(1e30)}
        A = scale{1} * [4, 1, 0; 2, 5, 1; 1, 0, 3];
        [X, identifier] = outcome_of(1, @mldivide_cu, A, sum(A, 2));
        assert(isempty(identifier) && ~isempty(strfind(blasgpu.last_kernel(), 'getrs')));
        expect_near(X{1}, ones(3, 1));
    end
end

function check_a_system_beyond_the_memory_limit()
    blasgpu.options('memory_limit', '8M');
    A = randn(700) + 60 * eye(700);
    expect_solution(A, mldivide_cu(A, A(:, 1:2)), A(:, 1:2));
end

function X = page_by_page(A, B)
    X = [];
    for i = 1:max(size(A, 3), size(B, 3))
        for j = 1:max(size(A, 4), size(B, 4))
            page = @(Y) double(Y(:, :, min(i, end), min(j, end)));
            X(:, :, i, j) = page(A) \ page(B); %#ok<AGROW>
        end
    end
end

function check_pages(gemm)
    shapes = {[4, 4, 5], [4, 2, 5]; [4, 4], [4, 2, 3, 2]; [4, 4, 3], [4, 1]; [40, 40, 2], [40, 3, 2]
              [3, 3, 2], [3, 2, 1, 3]; [6, 3, 4], [6, 2, 4]; [3, 6, 2], [3, 1, 1, 2]
              [1, 1, 3], [4, 2, 3]; [3, 1, 2], [3, 2]; [1, 3, 2], [1, 2]; [4, 4], [4, 2]};
    for pair = shapes'
        A = sample_for(gemm, pair{1}) + 20 * full(eye(pair{1}(1:2)));
        for B = {sample_for(gemm, pair{2}), sample_for(@zgemm_cu, pair{2})}
            expected = page_by_page(A, B{1});
            turned = permute(A, [2, 1, 3]);
            X = pagemldivide_cu(A, B{1});
            expect_same(class(X), class(A));
            expect_near(X, expected);
            expect_near(pagemldivide_cu(turned, 'transpose', B{1}), expected);
            expect_near(gathered(pagemldivide(blasgpu.array(conj(turned)), 'c', B{1})), expected);
            expect_near(gathered(pagemldivide(conj(blasgpu.array(conj(A))), B{1})), expected);
        end
    end
    expect_same(pagemldivide_cu(zeros(3, 3, 0), ones(3, 2)), zeros(3, 2, 0));
    expect_same(pagemldivide_cu(zeros(0, 3, 2), ones(0, 2)), zeros(3, 2, 2));
end

function check_singular_pages_warn_once_and_get_the_hosts_answer()
    A = cat(3, [4, 1; 2, 3], [1, 2; 2, 4], [1, 1; 0, 1e-20], zeros(2));
    expected = outcome_of(1, @page_by_page, A, [1; 2]);
    for form = {@pagemldivide_cu, A; @pagemldivide, blasgpu.array(A)}'
        [X, identifier, count] = outcome_of(1, form{:}, [1; 2]);
        assert(strcmp(identifier, 'Octave:singular-matrix') && count == 1);
        X = gather(blasgpu.array(X{1}));
        assert(all(abs(X(:) - expected{1}(:)) <= 8 * eps() * abs(expected{1}(:))));
        [~, identifier] = outcome_of(2, form{:}, [1; 2]);
        assert(isempty(identifier));
    end
    [~, identifier] = outcome_of(1, @pagemldivide_cu, A(:, :, [1, 3]), [1; 2]);
    expect_same(identifier, 'Octave:nearly-singular-matrix');
    A = cat(3, [1, 2; 2, 4; 3, 6], [1, 0; 0, 1; 1, 1]);
    expect_near(pagemldivide_cu(A, [1; 2; 4]), page_by_page(A, [1; 2; 4]));
end

function check_each_page_has_an_rcond(gemm)
    A = sample_for(gemm, 6, 6, 20);
    A(:, :, 1) = triu(A(:, :, 1));
    exact = arrayfun(@(i) 1 / cond(double(A(:, :, i)), 1), reshape(1:20, 1, 1, 20));
    for B = {ones(6, 1), ones(6, 2, 1, 2), ones(6, 0)}
        [~, estimates] = pagemldivide_cu(A, B{1});
        expect_same(size(estimates), [1, 1, 20]);
        assert(isa(estimates, class(A)) && all(estimates > 0.99 * exact & estimates < 5 * exact));
    end
    [~, estimate] = pagemldivide(conj(blasgpu.array(A(:, :, 1))), ones(6, 1, 2));
    assert(estimate > 0.99 * exact(1) && estimate < 5 * exact(1));
    [~, estimates] = pagemldivide_cu(cat(3, 4, 0), ones(2));
    expect_same(estimates, cat(3, 1, 0));
end

function check_solves_can_be_captured(gemm)
    A = sample_for(gemm, 9, 9) + 12 * eye(9);
    b = sample_for(gemm, 9, 1);
    pages = cat(3, A, A');
    solve_all = @(A, b, P) deal(A \ b, A(:, 1:4) \ b, pagemldivide(P, b));
    step = blasgpu.capture(solve_all, A + 1, 0 * b + b(1), pages + 1);
    [x, y, Z] = step(A, b, pages);
    expect_solution(A, gathered(x), b);
    expect_near(gathered(y), double(A(:, 1:4)) \ double(b));
    expect_near(gathered(Z), page_by_page(pages, b));
end

function check_bad_arguments()
    before = allocated_bytes();
    refused = {
        'shape', 'B (argument 2) must have 3 rows', @() mldivide_cu(eye(3), ones(2, 1))
        'shape', 'B (argument 2) must have 2 rows', @() mldivide_cu([1; 2], 3)
        'shape', 'pagemldivide_cu solves', @() mldivide_cu(ones(2, 2, 2), ones(2, 1))
        'type', 'its class is int8', @() mldivide_cu(eye(2), int8([1; 2]))
        'type', 'is sparse', @() mldivide_cu(speye(2), [1; 2])
        'argumentCount', 'mldivide_cu(A, B)', @() mldivide_cu(1)
        'shape', 'in dimension 3', @() pagemldivide_cu(ones(2, 2, 2), ones(2, 1, 3))
        'shape', 'B (argument 3) must have 3 rows', @() pagemldivide_cu(ones(2, 3), 't', [1; 2])
        'value', 'transpA (argument 2)', @() pagemldivide_cu(1, 'sideways', 1)};
    for row = refused'
        expect_error(['blasgpu:', row{1}], row{2:3});
    end
    warning('error', 'Octave:singular-matrix', 'local');
    expect_error('Octave:singular-matrix', 'singular', @() mldivide_cu(ones(2), [1; 2]));
    expect_error('Octave:singular-matrix', 'singular', @() pagemldivide_cu(ones(2, 2, 2), [1; 2]));
    expect_same(allocated_bytes(), before);
end
