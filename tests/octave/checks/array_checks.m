function checks = array_checks()
%ARRAY_CHECKS The operators of blasgpu.array give what the host's give.
    checks = localfunctions();
end

function expect_like_host(action, A, B)
    % With each form of the operands, and with either on the host.
    expected = action(A, B);
    [lefts, rights] = deal(device_forms(A), device_forms(B));
    for left = lefts
        for right = rights
            expect_same(gathered(action(left{1}, right{1})), expected);
        end
    end
    expect_same(gathered(action(A, rights{end})), expected);
    expect_same(gathered(action(lefts{end}, B)), expected);
    expect_same(gather(lefts{1}), A);
    expect_same(gather(rights{1}), B);
end

function expect_unary_like_host(action, A)
    for form = device_forms(A)
        expect_same(gathered(action(form{1})), action(A));
    end
end

function expect_close(actual, expected)
    assert(isequal(size(actual), size(expected)), 'the size is %s', mat2str(size(actual)));
    miss = norm(double(actual(:)) - expected(:), Inf) / norm(expected(:), Inf);
    assert(miss < 64 * eps(class(actual)), 'the relative error is %g', miss);
end

function check_a_round_trip_keeps_every_value(gemm)
    for extents = {[3, 4], [1, 1], [0, 0], [0, 3], [2, 3, 4], [1, 1, 2], [300, 500]}
        X = whole_numbers(gemm, extents{1}) / 7;
        expect_same(gather(blasgpu.array(X)), X);
    end
    routine = traits_of(gemm);
    for X = cast([NaN, -Inf, realmin(routine.precision) / 4], routine.precision)
        expect_same(gather(blasgpu.array(X)), X);
        expect_same(gather(blasgpu.array([X, X])), [X, X]);
    end
    expect_same(1 / gather(blasgpu.array(-0)), -Inf);
end

function check_other_classes_and_forms_become_full_doubles()
    for X = {true(2), int8([1, -2]), uint64(7), 1:4, eye(3), 1i * eye(3)}
        expect_same(gather(blasgpu.array(X{1})), full(double(X{1})));
    end
    expect_same(gather(blasgpu.array()), []);
    expect_same(gather(blasgpu.array(blasgpu.array(1:3))), 1:3);
    [a, b] = gather(blasgpu.array(1), 'text');
    assert(isequal({a, b}, {1, 'text'}));
end

function check_products_of_every_shape(gemm)
    shapes = [3, 4, 5; 3, 4, 1; 1, 4, 5; 1, 4, 1; 3, 1, 5; 3, 0, 1; 1, 0, 1; 2, 0, 3; 0, 2, 3];
    for s = shapes'
        expect_like_host(@mtimes, whole_numbers(gemm, s(1), s(2)), whole_numbers(gemm, s(2), s(3)));
    end
end

function check_each_shape_of_product_has_its_routine(gemm)
    routine = traits_of(gemm);
    A = whole_numbers(gemm, 1024, 1024);
    [G, x] = deal(blasgpu.array(A), blasgpu.array(A(:, 1)));
    product = G' * G;
    expect_kernel('', gemm);
    expect_same(gather(product(:, 1:100:end)), A' * A(:, 1:100:end));
    for action = {@(A, x) A * x, @(A, x) A' * x, @(A, x) x.' * A, @(A, x) x' * A, ...
                  @(A, x) conj(A) * conj(x), @(A, x) A * double(real(x))}
        product = action{1}(G, x);
        expect_served([routine.name(1), 'gemv']);
        expect_same(gather(product), action{1}(A, A(:, 1)));
    end
    expect_same(gathered(x' * x), A(:, 1)' * A(:, 1));
    expect_served([routine.name(1), 'dot', repmat('c', 1, routine.is_complex)]);
end

function check_single_and_complex_win(gemm)
    for other = {@sgemm_cu, @dgemm_cu, @zgemm_cu}
        A = whole_numbers(gemm, 3, 3);
        expect_like_host(@mtimes, A, whole_numbers(other{1}, 3, 2));
        expect_like_host(@mtimes, A, whole_numbers(other{1}, 3, 1));
        expect_like_host(@mtimes, A(1, :), whole_numbers(other{1}, 3, 1));
        expect_like_host(@minus, A, whole_numbers(other{1}, 1, 1));
    end
    expect_same(gathered(blasgpu.array(single(2)) * [true, false]), single([2, 0]));
end

function check_sums_and_products_by_element(gemm)
    shapes = {[3, 4], [3, 4]; [3, 4], [1, 1]; [1, 1], [3, 4]; [3, 1], [1, 4]; [0, 3], [1, 3]};
    for i = 1:size(shapes, 1)
        [A, B] = deal(whole_numbers(gemm, shapes{i, 1}), whole_numbers(gemm, shapes{i, 2}));
        expect_like_host(@(A, B) (A + B) .* B - A, A, B);
    end
    X = whole_numbers(gemm, 2, 3, 4);
    expect_same(gathered(2 * blasgpu.array(X) - X .* -blasgpu.array(X)), 2 * X + X .* X);
end

function check_every_dimension_expands(gemm)
    shapes = {[2, 3], [2, 3, 4]; [2, 1, 4], [1, 3]; [1, 1, 2], [3, 2, 1, 5]; [2, 1, 0], [1, 3];
              [2, 1, 2, 1, 2, 1, 2, 1], [1, 3, 1, 3, 1, 3, 1, 3]};
    for i = 1:size(shapes, 1)
        [A, B] = deal(whole_numbers(gemm, shapes{i, 1}), whole_numbers(gemm, shapes{i, 2}));
        [G, H] = deal(blasgpu.array(A), conj(blasgpu.array(conj(B))));
        expect_same(gathered((G - H) .* H), (A - B) .* B);
        expect_same(gathered(B + G), B + A);
        expect_same(gathered(imag(H) + real(G)), imag(B) + real(A));
    end
    [A, B] = deal(whole_numbers(gemm, 3, 2), whole_numbers(gemm, 2, 3, 4));
    expect_same(gathered(blasgpu.array(A)' + B), A' + B);
end

function check_exp(gemm)
    % The host works in double: a higher precision for single, and other code for a GPU's double.
    A = whole_numbers(gemm, 30, 40) / 3;
    for form = device_forms(A)
        G = exp(form{1});
        expect_served('elementwise');
        expect_same(underlyingType(G), class(A));
        expected = exp(double(A));
        assert(all(all(abs(double(gather(G)) - expected) <= 4 * eps(class(A)) * abs(expected))));
    end
end

function check_exp_at_known_values()
    % To 21 digits, from decimal arithmetic.
    known = [2.71828182845904523536, 4.53999297624848515356e-5, 1.01423205473500450946e304];
    assert(all(abs(gathered(exp(blasgpu.array([1, -10, 700]))) - known) <= eps(known)));
    expect_same(gathered(exp(blasgpu.array([0, -Inf, Inf, NaN, 710, -750]))), [1, 0, Inf, NaN, Inf, 0]);
    expect_same(gathered(exp(blasgpu.array(zeros(0, 2, 3)))), zeros(0, 2, 3));
end

function check_scaling_and_division(gemm)
    [A, s] = deal(whole_numbers(gemm, 3, 4), whole_numbers(gemm, 1, 1));
    expect_like_host(@mtimes, s, A);
    expect_like_host(@mtimes, A, s);
    for action = {@(A, s) A / s, @(A, s) s \ A, @(A, s) s ./ A, @(A, s) A .\ (A + s)}
        expected = action{1}(double(A), double(s));
        expect_close(gathered(action{1}(blasgpu.array(A), s)), expected);
        expect_close(gathered(action{1}(blasgpu.array(A')', blasgpu.array(s')')), expected);
    end
end

function check_inf_and_nan_follow_ieee()
    X = [NaN, Inf, -Inf, 0, 1];
    for action = {@(X) 0 * X, @(X) X - X, @(X) X / 0, @(X) 1 ./ -X, @(X) X + 0 * X(1)}
        expect_same(gathered(action{1}(blasgpu.array(X))), action{1}(X));
    end
end

function check_unary_operators(gemm)
    actions = {@ctranspose, @transpose, @conj, @uminus, @uplus, @real, @imag, @single, @double};
    for action = actions
        expect_unary_like_host(action{1}, whole_numbers(gemm, 3, 4));
        expect_unary_like_host(action{1}, whole_numbers(gemm, 3, 1));
    end
end

function check_dot_and_norm(gemm)
    [x, y] = deal(whole_numbers(gemm, 5, 1), whole_numbers(gemm, 1, 5));
    expect_like_host(@dot, x, y);
    A = whole_numbers(gemm, 4, 5);
    for form = device_forms(A)
        expect_close(gathered(norm(form{1}, 'fro')), norm(double(A), 'fro'));
    end
    G = blasgpu.array(x * 1e30);
    expect_close(gathered(norm(G)), norm(double(x * 1e30)));
    expect_same(gathered(norm(G', 2)), gather(norm(G)));
    expect_same(gathered(norm(blasgpu.array([]))), 0);
end

function check_triu_and_tril(gemm)
    for extents = {[4, 4], [3, 6], [6, 3], [1, 4], [4, 1]}
        A = whole_numbers(gemm, extents{1});
        G = blasgpu.array(A')';
        for k = -7:7
            offsets = (1:size(A, 2)) - (1:size(A, 1))';
            expect_same(gathered(triu(G, k)), A .* (offsets >= k));
            expect_same(gathered(tril(G, k)), A .* (offsets <= k));
        end
    end
    expect_same(gathered(triu(blasgpu.array(NaN(200)))), triu(NaN(200)));
    expect_same(gathered(tril(blasgpu.array(zeros(0, 3)))), zeros(0, 3));
end

function check_triangular_solves(gemm)
    routine = traits_of(gemm);
    A = whole_numbers(gemm, 5, 5) + 20 * eye(5);
    for T = {triu(A), tril(A)}
        for B = {whole_numbers(gemm, 5, 1), whole_numbers(gemm, 5, 3)}
            for form = [device_forms(T{1}), T]
                G = blasgpu.array(B{1});
                X = form{1} \ G;
                expect_served([routine.name(1), 'trs', char('v' + ~isvector(G) * ('m' - 'v'))]);
                expect_close(gathered(X), double(T{1}) \ double(B{1}));
                expect_close(gathered(G' / form{1}), double(B{1}') / double(T{1}));
            end
        end
    end
    b = whole_numbers(@cgemm_cu, 5, 1);
    expect_close(gathered(blasgpu.array(triu(A))' \ b), double(triu(A))' \ double(b));
    expect_same(size(blasgpu.array(triu(A)) \ zeros(5, 0)), [5, 0]);
end

function check_the_values_decide_what_is_triangular()
    A = magic(5) + 50 * eye(5);
    b = (1:5)';
    makers = {@triu, @(A) tril(A)', @(A) 2 * tril(A) + eye(5), @(A) (triu(A) * triu(A, 0))', ...
              @(A) A .* eye(5), @(A) tril(triu(A, -1))};
    for make = makers
        expect_close(gathered(make{1}(blasgpu.array(A)) \ b), make{1}(A) \ b);
    end
    for make = {@(A) A, @(A) triu(A, -1), @(A) triu(A) + tril(A)}
        expect_close(gathered(make{1}(blasgpu.array(A)) \ b), make{1}(A) \ b);
    end
    U = triu(blasgpu.array(A));
    U(5, 1) = 1;
    expect_close(gathered(b' / U), b' / gather(U));
end

function check_questions()
    questions = {@size, @numel, @ndims, @length, @isempty, @isreal, @isscalar, @isvector, @isrow, ...
                 @iscolumn, @ismatrix, @isnumeric, @isfloat, @(X) size(X, 2), @(X) size(X, 9), ...
                 @(X) size(X, [2, 1])};
    for X = {ones(2, 3), 1i, zeros(0, 4), 1:3, single([1; 2]), ones(2, 3, 4)}
        G = blasgpu.array(X{1});
        for question = questions
            expect_same(question{1}(G), question{1}(X{1}));
        end
        for count = [2, 4]
            [actual, expected] = deal(cell(1, count));
            [actual{:}] = size(G);
            [expected{:}] = size(X{1});
            assert(isequal(actual, expected));
        end
        expect_same(underlyingType(G), class(X{1}));
    end
end

function check_comparisons()
    [two, row] = deal(blasgpu.array(2), blasgpu.array(1:3));
    for compare = {@eq, @ne, @lt, @le, @gt, @ge}
        expect_as_host(compare{1}, {2, 1:3});
        expect_as_host(compare{1}, {3, 2}, 'on_host', 1);
    end
    expect_same([isequal(row, 1:3, row + 0), isequal(row, row'), isequal(two, -two)], ...
                [true, false, false]);
    expect_same(isequaln(two * NaN, NaN), true);
    mixed = blasgpu.array([0, 1; 2, 3]);
    expect_same([size_equal(mixed, eye(2), mixed'), size_equal(row, row'), size_equal(1, row)], ...
                [true, false, false]);
end

function check_zeros()
    for inputs = {{}, {3}, {2, 3}, {[2, 3, 4]}, {2, 3, 1}, {-1, 2}, {2, 'single'}, {[0, 2], 'double'}}
        expect_same(gathered(blasgpu.array.zeros(inputs{1}{:})), zeros(inputs{1}{:}));
    end
    Z = zeros(2, 3, 'like', blasgpu.array(single(1i)));
    assert(~isreal(Z));
    expect_same(gathered(Z), zeros(2, 3, 'single'));
end

function check_reading_ranges(gemm)
    picks = {@(A) A(2, 3), @(A) A(:, end), @(A) A(end:-2:1, 2:4), @(A) A(:), @(A) A(:, :), ...
             @(A) A(3:2:end), @(A) A((2:4)'), @(A) A([], :), @(A) A([]), @(A) A(int8(2), [1, 5])};
    for pick = picks
        expect_unary_like_host(pick{1}, whole_numbers(gemm, 4, 5));
    end
    for pick = {@(x) x(2:3), @(x) x((2:3)'), @(x) x(end), @(x) x(2:1)}
        expect_unary_like_host(pick{1}, whole_numbers(gemm, 4, 1));
        expect_unary_like_host(pick{1}, whole_numbers(gemm, 1, 4));
    end
end

function check_assigning_to_ranges(gemm)
    cases = {[1, 1], {2, 3}; [1, 1], {':', 2:3}; [1, 4], {':', 1}; [2, 2], {[4, 1], [1, 3]}; ...
             [2, 3], {2:3:17}; [5, 1], {2, ':'}};
    A = whole_numbers(gemm, 4, 5);
    for i = 1:size(cases, 1)
        B = whole_numbers(@zgemm_cu, cases{i, 1});
        expected = assigned(A, B, cases{i, 2}{:});
        for form = [device_forms(B), {B}]
            expect_same(gathered(assigned(blasgpu.array(A')', form{1}, cases{i, 2}{:})), expected);
        end
    end
end

function check_a_copy_never_changes_its_original()
    A = blasgpu.array(magic(3));
    [B, C, D, E] = deal(A, A', A, A);
    B(2, :) = 0;
    C(1) = -1;
    D = daxpy_cu(1, D(:), D(:));
    E = dgemm_cu(0, 0, 1, 1, E, E, E);
    expect_same(gather(A), magic(3));
    assert(isequal(gather(B(2)), 0) && isequal(C(1), -1) && isequal(D(1), 16) && E(1) == 99);
end
