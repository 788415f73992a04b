function checks = round_trip_checks()
%ROUND_TRIP_CHECKS Calls that have no kernel, and the methods that are more than one expression.
    checks = localfunctions();
end

function G = on_device(X)
    G = blasgpu.internal.to_device(X);
end

function check_each_function_warns_once()
    G = on_device([2, 1; 1, 3]);
    [~, identifier] = outcome_of(1, @() expm(G));
    text = lastwarn();
    expect_same(identifier, 'blasgpu:roundTrip');
    assert(strncmp(text, 'expm: ', 6));
    [~, identifier] = outcome_of(1, @() expm(2 * G));
    expect_same(identifier, '');

    % None of these uses up the warning of sqrtm.
    expect_error('', 'square', @() sqrtm(G(1, :)));
    [~, identifier] = outcome_of(1, @() sqrtm(G([], [])));
    expect_same(identifier, '');
    warning('off', 'blasgpu:roundTrip', 'local');
    sqrtm(G);
    warning('on', 'blasgpu:roundTrip', 'local');
    [~, identifier] = outcome_of(1, @() sqrtm(G));
    expect_same(identifier, 'blasgpu:roundTrip');
end

function check_results_are_the_hosts_own()
    warning('off', 'blasgpu:roundTrip', 'local');
    calls = {3, @eig; 3, @svd; 2, @schur; 1, @pinv; 1, @rank; 1, @cond; 1, @logm; 1, @fft2
             1, @(A) null(A(1:2, :)); 1, @(A) conv2(A, ones(2), 'same'); 1, @(A) eig(A, eye(4))
             2, @(A) filter([1, 2], [1, 0.5], A); 1, @(A) interp1(1:4, A, [1.5, 2], 'spline')
             2, @(A) sortrows(A, -2); 2, @(A) ismember(A, A(1, :)); 1, @(A) A^0.5; 1, @(A) 2^A};
    for A = {randn(4), single(randn(4))}
        for i = 1:size(calls, 1)
            expected = outcome_of(calls{i, :}, A{1});
            actual = outcome_of(calls{i, :}, on_device(A{1}));
            cellfun(@(G, X) expect_same(gathered(G), full(X)), actual, expected);
        end
    end
end

function check_sparse_input_is_refused()
    G = on_device([2, 1; 1, 3]);
    for operation = {@kron, @eig, @(A, B) arrayfun(@plus, A, B), @(A, B) bsxfun(@plus, A, B)}
        expect_error('blasgpu:type', 'sparse', @() operation{1}(G, speye(2)));
    end
end

function check_a_long_svd_goes_through_qr()
    warning('off', 'blasgpu:roundTrip', 'local');
    for tall = {randn(40, 5), single(complex(randn(30, 3), randn(30, 3))), randn(9, 1)}
        for A = {tall{1}, tall{1}'}
            G = on_device(A{1});
            tolerance = 2000 * eps(class(A{1}));
            assert(gathered(svd(G)), svd(A{1}), tolerance);
            for options = {{}, {0}, {'econ'}}
                expected = outcome_of(3, @svd, A{1}, options{1}{:});
                actual = outcome_of(3, @svd, G, options{1}{:});
                cellfun(@(X, Y) assert(gathered(X), full(Y), tolerance), actual, expected);
            end
        end
    end
    huge = realmax() / 2 * [1, 0; 1, 0; 1, 0; 1, 0; 1, 1];
    expect_same(gathered(svd(on_device(huge))), svd(huge));
    expect_error('', 'NaN', @() svd(on_device([1; NaN; 2])));
end

function check_arrayfun()
    warning('off', 'blasgpu:roundTrip', 'local');
    A = [1, -2; 3, 4];
    G = on_device(A);
    expect_same(gathered(arrayfun(@(v) double(v > 0 && v < 5), G)), [1, 0; 1, 1]);
    expect_same(gathered(arrayfun(@(k) G(k) + 1, on_device([4, 1]))), [5, 2]);
    expect_same(gathered(arrayfun(@(a, b, c) a * b + c, G(:, 1), [1, 2, 3], 10)), ...
                [1; 3] * [1, 2, 3] + 10);
    [low, is_odd] = arrayfun(@(v) deal(int8(v), mod(v, 2) == 1), G);
    expect_same(gathered(low), int8(A));
    expect_same(gathered(is_odd), mod(A, 2) == 1);
    expect_same(arrayfun(@(v) 1:v, G, 'UniformOutput', false), {1, zeros(1, 0); 1:3, 1:4});
    expect_same(evalc('arrayfun(@(v) fprintf(''%d '', v), G);'), '1 3 -2 4 ');
    expect_error('Octave:invalid-input-arg', 'mismatch', @() arrayfun(@plus, G, [1, 2, 3]));
    expect_error('Octave:invalid-fun-call', 'scalar', @() arrayfun(@(v) [v, v], G));
end

function check_accumarray_keeps_each_sum_apart()
    warning('error', 'blasgpu:roundTrip', 'local');
    subscripts = [1; 2; 3; 2; 5; 3; 2];
    values = [1e30; 1e-30; NaN; 2e-30; 7; 1; 4e-30];
    assert(gathered(accumarray(on_device(subscripts), values)), [1e30; 7e-30; NaN; 0; 7], -4 * eps);
    subscripts = randi(4, 300, 3);
    values = randi(9, 300, 1);
    expect_as_host(@accumarray, {subscripts, values}, 'on_host', 1);
end

function check_powers_and_roots()
    warning('error', 'blasgpu:roundTrip', 'local');
    A = [2, 1; 1, 1];
    for k = [-3, -1, 0, 1, 2, 7, 12]
        assert(gathered(on_device(A)^k), full(A^k), -1e-13);
    end
    expect_same(gathered(nthroot(on_device([-1000, 0, 27, 125, Inf]), 3)), [-10, 0, 3, 5, Inf]);
end

function check_pages()
    X = complex(randi(9, 2, 3, 4), randi(9, 2, 3, 4));
    G = on_device(X);
    expect_same(gathered(pagetranspose(G)), permute(X, [2, 1, 3]));
    products = gathered(pagemtimes(pagectranspose(G), G));
    expect_same(products(:, :, 3), X(:, :, 3)' * X(:, :, 3));
end

function check_random_integers()
    like = on_device(single(1));
    R = gathered(randi([-2, 3], 40, 50, 'like', like));
    expect_same(size(R), [40, 50]);
    expect_same(unique(R), single(-2:3)');
    assert(all(abs(sum(R(:) == -2:3) - 2000 / 6) < 80));
end
