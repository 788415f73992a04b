function checks = fused_checks()
%FUSED_CHECKS Fused routines, the epilogue of a product, and scalars that stay on the device.
    checks = localfunctions();
end

function check_axpy_with_a_reduction()
    for r = routines_like('.axpy_dot')
        for n = [0, 1, 7, 5000]
            [x, y, z] = deal(r.draw(n, 1), r.draw(1, n), r.draw(n, 1));
            sum = r.alpha * x.' + y;
            expect_routine(r, {r.alpha}, {x, y, z}, sum, z' * sum.');
            expect_routine(r, {r.alpha}, {x, y, y}, sum, conj(y) * sum.');
            expect_routine(r, {r.alpha}, {x, y}, sum, sum * sum');
        end
    end
    for r = routines_like('.axpy_nrm2')
        for n = [0, 1, 7, 5000]
            [x, y] = deal(r.draw(n, 1), r.draw(n, 1));
            sum = r.alpha * x + y;
            expect_routine(r, {r.alpha}, {x, y}, sum, sqrt(real(sum' * sum)));
        end
    end
end

function check_gemv_with_a_dot_product()
    for r = routines_like('.gemv_dot')
        for trans = 'NTC'
            A = r.draw(7, 4);
            M = apply_op(trans, A);
            [x, y, z] = deal(r.draw(size(M, 2), 1), r.draw(size(M, 1), 1), r.draw(size(M, 1), 1));
            sum = r.alpha * M * x + r.beta * y;
            expect_routine(r, {trans, r.alpha, r.beta}, {A, x, y, z}, sum, z' * sum);
            expect_routine(r, {trans, 1, 0}, {A, x, [], z}, M * x, z' * M * x);
            expect_routine(r, {trans, 1, 0}, {A, x}, M * x, (M * x)' * (M * x));
        end
    end
end

function check_a_reduction_feeds_the_next_call()
    [x, y] = deal(blasgpu.array([1; 2]), blasgpu.array([2; 2]));
    [y, length] = daxpy_nrm2_cu(1, x, y);
    expect_served('daxpy_nrm2');
    [y, square] = daxpy_dot_cu(length, x, y, x);
    expect_same(gathered(y), [8; 14]);
    expect_same(gathered(dscal_cu(square, [1, 2])), [36, 72]);
    expect_served('dscal_ex');
end

function check_every_number_of_every_routine_may_be_on_the_device()
    for r = routines_like('(?!.gemm$|pagemtimes$).*')
        [~, inputs] = example_call(r);
        expected = r.call(inputs{:});
        for i = find(cellfun(@isnumeric, inputs))
            inputs{i} = blasgpu.array(inputs{i}')';
        end
        actual = gathered(r.call(inputs{:}));
        assert(isequal(size(actual), size(expected)), '%s gave another size', r.name);
        % The examples' triangular matrices are random, and so magnify rounding errors.
        assert(norm(actual - expected, 1) <= 1e4 * eps(r.precision) * norm(expected, 1), ...
               '%s gave other values', r.name);
    end
end

function check_an_index_stays_on_the_device()
    x = [1, -9, 3];
    G = blasgpu.array(x);
    index = idamax_cu(G);
    expect_same([gathered(index), gathered(G(index))], [2, -9]);
    expect_same(gathered(icamax_cu(G([]))), 0);
end

function check_the_other_triangle_of_a_device_array_is_not_rounded()
    C = [pi, 1e300, 1 / 3; NaN, 1e-300, 0.1; -Inf, exp(1), 7];
    for uplo = 'UL'
        expect_same(gathered(ssyrk_cu(uplo, 'N', 1, 0, ones(3, 1), blasgpu.array(C))), ...
                    with_triangle(C, uplo, ones(3)));
    end
end

function check_gemm_on_device_arrays(gemm)
    [alpha, beta] = deal(whole_numbers(gemm, 1, 1), whole_numbers(gemm, 1, 1));
    [B, C] = deal(whole_numbers(gemm, 4, 5), whole_numbers(gemm, 3, 5));
    for trans = 'NTC'
        A = whole_numbers(gemm, 3, 4);
        expected = alpha * A * B + beta * C;
        for form = device_forms(apply_op(trans, A))
            expect_same(gathered(gemm(trans, 'N', alpha, beta, form{1}, B, C)), expected);
            expect_kernel('', gemm);
            D = gemm(trans, 'C', blasgpu.array(double(alpha)), blasgpu.array(beta')', form{1}, ...
                     blasgpu.array(B)', blasgpu.array(C')');
            expect_same(gathered(D), expected);
        end
    end
    G = blasgpu.array(2);
    expect_same(gathered(gemm(0, 0, 1, 0 * G, G, 3, NaN)), 6);
    expect_same(gathered(gemm(0, 0, 0, 2, NaN, G, 5)), 10);
    expect_error('blasgpu:argumentCount', 'C (argument 7) is needed', @() gemm(0, 0, 1, 0 * G, G, G));
end

function check_pages_on_the_device(gemm)
    [X, Y] = deal(whole_numbers(gemm, 3, 2, 4), whole_numbers(gemm, 3, 5, 1, 2));
    expected = zeros(2, 5, 4, 2, class(X));
    for page = 0:7
        expected(:, :, page + 1) = X(:, :, mod(page, 4) + 1)' * Y(:, :, floor(page / 4) + 1);
    end
    expect_same(gathered(pagemtimes_cu(blasgpu.array(X), 'c', blasgpu.array(Y), 'n')), expected);
    expect_kernel('', gemm);
    expect_same(gathered(pagemtimes_cu(blasgpu.array(X(:, :, 1))', Y)), expected(:, :, 1, :));
end

function check_bias_and_relu(gemm)
    routine = traits_of(gemm);
    for m = [3, 1024]
        [A, B] = deal(whole_numbers(gemm, m, 40), whole_numbers(gemm, 40, m + 1));
        C = whole_numbers(gemm, m, m + 1);
        sum = 2 * A * B - C;
        for bias = {whole_numbers(gemm, 1, m + 1), double(whole_numbers(gemm, m, 1))}
            [expected, epilogue] = deal(sum + bias{1}, {'bias', bias{1}});
            if ~routine.is_complex
                [expected, epilogue] = deal(max(expected, 0), [{'Activation', 'ReLU'}, epilogue]);
            end
            expect_same(gemm(0, 0, 2, -1, A, B, C, epilogue{:}), expected);
            expect_kernel('', gemm);
            epilogue{end} = blasgpu.array(bias{1});
            expect_same(gathered(gemm(0, 0, 2, -1, blasgpu.array(A), B, C, epilogue{:})), expected);
        end
    end
    expect_same(gemm(0, 0, 1, 0, 2, -3, 'bias', int8(1), 'activation', 'none'), -5);
end

function check_bad_epilogues()
    call = @(varargin) dgemm_cu(0, 0, 1, 0, ones(2, 3), ones(3, 4), [], varargin{:});
    expect_error('blasgpu:shape', 'bias (argument 9) must be 1 x 4 or 2 x 1', @() call('bias', 1:2));
    expect_error('blasgpu:type', 'bias (argument 9) must be real', @() call('bias', [1i; 1]));
    expect_error('blasgpu:value', 'must be ''none'' or ''relu''', @() call('activation', 'tanh'));
    expect_error('blasgpu:value', 'must be ''bias'' or ''activation''', @() call('offset', 1));
    expect_error('blasgpu:argumentCount', 'each with its value', @() call('bias'));
    expect_error('blasgpu:value', 'only for a real product', ...
                 @() zgemm_cu(0, 0, 1, 0, 1, 1, 'activation', 'relu'));
    expect_same(dgemm_cu(0, 0, 1, 0, [-1; NaN; 2], 1, 'activation', 'relu'), [0; NaN; 2]);
end
