function checks = page_checks()
%PAGE_CHECKS pagemtimes_cu against a loop over pages, with integers that make each product exact.
    checks = localfunctions();
end

function X = integers(gemm, extents)
    routine = traits_of(gemm);
    X = cast(round(4 * random_for(gemm, extents)) + 0.5i * routine.is_complex, routine.precision);
end

function Z = page_by_page(X, transpX, Y, transpY)
    op = struct('none', @(P) P, 'transpose', @transpose, 'ctranspose', @ctranspose);
    % Octave's own implicit expansion says which pages meet.
    x_numbers = page_numbers(X) + 0 * page_numbers(Y);
    y_numbers = page_numbers(Y) + 0 * page_numbers(X);
    pages = arrayfun(@(i, j) feval(op.(transpX), double(X(:, :, i))) * ...
                             feval(op.(transpY), double(Y(:, :, j))), ...
                     x_numbers, y_numbers, 'UniformOutput', false);
    Z = cell2mat(pages);
end

function numbers = page_numbers(X)
    extents = [size(X), 1];
    numbers = reshape(1:prod(extents(3:end)), [1, 1, extents(3:end)]);
end

function expect_pages(gemm, x_extents, y_extents, transpX, transpY)
    % The extents are those after op().
    X = integers(gemm, before_op(x_extents, transpX));
    Y = integers(gemm, before_op(y_extents, transpY));
    Z = pagemtimes_cu(X, transpX, Y, transpY);
    expect_kernel('', gemm);
    expect_same(Z, cast(page_by_page(X, transpX, Y, transpY), class(X)));
end

function extents = before_op(extents, flag)
    if ~strcmp(flag, 'none')
        extents(1:2) = extents([2, 1]);
    end
end

function words = flag_words()
    words = {'none', 'transpose', 'ctranspose'};
end

function every_flag(gemm, x_extents, y_extents)
    for transpX = flag_words()
        for transpY = flag_words()
            expect_pages(gemm, x_extents, y_extents, transpX{1}, transpY{1});
        end
    end
end

function check_a_known_answer()
    X = cat(3, [1, 2; 3, 4], [0, 1; 1, 0]);
    Y = cat(3, [5; 6], [7; 8]);
    expect_same(pagemtimes_cu(X, Y), cat(3, [17; 39], [8; 7]));
    expect_kernel('', @dgemm_cu);
end

function check_pages_pair_up(gemm)
    every_flag(gemm, [2, 3, 5], [3, 4, 5]);
    every_flag(gemm, [2, 3, 2, 3], [3, 4, 2, 3]);
    every_flag(gemm, [2, 3], [3, 4]);
end

function check_a_matrix_meets_every_page(gemm)
    every_flag(gemm, [2, 3], [3, 4, 3, 2]);
    every_flag(gemm, [2, 3, 3, 2], [3, 4]);
end

function check_a_scalar_page_scales_any_page(gemm)
    for other = {[2, 3], [3, 2, 4], [1, 3, 4], [3, 1, 4], [1, 1, 4], [2, 5, 1, 2]}
        for scalars = {[1, 1], [1, 1, 4]}
            every_flag(gemm, scalars{1}, other{1});
            every_flag(gemm, other{1}, scalars{1});
        end
    end
end

function check_random_expansions(gemm)
    words = flag_words();
    for trial = 1:40
        sides = randi(4, 1, 3);
        extents = randi([2, 3], 1, randi(4));
        % Each dimension is full in X (1), in Y (2), in both (3) or in neither (0).
        owners = randi([0, 3], size(extents));
        expect_pages(gemm, [sides(1:2), extents .^ mod(owners, 2)], ...
                     [sides(2:3), extents .^ (owners >= 2)], words{randi(3, 1, 2)});
    end
end

function check_pages_of_every_size(gemm)
    for n = [8, 16, 31, 70]
        expect_pages(gemm, [n, n + 1, 50], [n + 1, n - 1, 50], 'ctranspose', 'none');
    end
end

function check_large_pages_are_accurate(gemm)
    routine = traits_of(gemm);
    X = random_for(gemm, [1030, 1100, 2], routine.precision);
    Y = random_for(gemm, [1040, 1100], routine.precision);
    Z = pagemtimes_cu(X, 'none', Y, 'ctranspose');
    expect_kernel('tuned', gemm);
    for i = 1:2
        expect_product(Z(:, :, i), 1, 0, X(:, :, i), Y', zeros(1030, 1040), routine.precision);
    end
end

function check_very_many_dimensions()
    expect_pages(@dgemm_cu, [2, 3, ones(1, 100), 2], [3, 2, 3], 'none', 'none');
    expect_pages(@dgemm_cu, [1, 1, 2], [3, 2, ones(1, 100), 3], 'none', 'transpose');
    expect_error('blasgpu:shape', 'too many dimensions', @() pagemtimes_cu(ones(zeros(1, 70)), 2));
end

function check_the_type_follows_both_arrays()
    kinds = {@real, @(X) single(real(X)), @(X) X, @single, @(X) int16(real(X)), @(X) real(X) > 0};
    routines = {@dgemm_cu, @zgemm_cu; @sgemm_cu, @cgemm_cu};
    for x_kind = kinds
        for y_kind = kinds
            % These take several calls, each from its own place in both arrays.
            X = feval(x_kind{1}, integers(@zgemm_cu, [3, 2, 2, 1, 2]));
            Y = feval(y_kind{1}, integers(@zgemm_cu, [3, 4, 1, 3, 2]));
            gemm = routines{1 + (isa(X, 'single') || isa(Y, 'single')), ...
                            1 + ~(isreal(X) && isreal(Y))};
            routine = traits_of(gemm);
            expect_same(pagemtimes_cu(X, 'ctranspose', Y, 'none'), ...
                        cast(page_by_page(X, 'ctranspose', Y, 'none'), routine.precision));
            expect_kernel('', gemm);
        end
    end
end

function check_every_spelling_of_a_flag()
    X = integers(@zgemm_cu, [2, 2, 3]);
    spellings = struct('none', {{0, false, 'N', 'n', 'NONE', string('none')}}, ...
                       'transpose', {{1, -1, 'T', 'trans', string('Transpose')}}, ...
                       'ctranspose', {{2, 'C', 'c', 'ctrans', string('ctranspose')}});
    for word = flag_words()
        for flag = spellings.(word{1})
            expect_same(pagemtimes_cu(X, flag{1}, X, flag{1}), ...
                        page_by_page(X, word{1}, X, word{1}));
        end
    end
    expect_kernel('', @zgemm_cu);
end

function check_inf_and_nan_stay_in_their_place()
    Y = cat(3, [Inf, 1; 2, NaN], [1, 2; 3, 4]);
    expect_same(pagemtimes_cu(2, 'none', Y, 'transpose'), 2 * permute(Y, [2, 1, 3]));
    expect_same(pagemtimes_cu([1, 1], Y), cat(3, [Inf, NaN], [4, 6]));
    expect_kernel('', @dgemm_cu);
end

function check_empty_arrays()
    % The extents of X, Y and the result.
    cases = {[0, 3, 2], [3, 4, 2], [0, 4, 2]
             [2, 3, 0], [3, 4], [2, 4, 0]
             [2, 3, 0], [3, 4, 0], [2, 4, 0]
             [2, 3, 1, 5], [3, 4, 0], [2, 4, 0, 5]
             [1, 1, 2], [0, 3], [0, 3, 2]
             [3, 0], [1, 1, 2], [3, 0, 2]
             [0, 0], [0, 0], [0, 0]};
    for i = 1:size(cases, 1)
        [x_extents, y_extents, z_extents] = cases{i, :};
        expect_same(pagemtimes_cu(ones(x_extents), ones(y_extents)), zeros(z_extents));
        expect_kernel('none', @dgemm_cu);
        expect_same(pagemtimes_cu(1i * ones(x_extents, 'single'), 1i * ones(y_extents)), ...
                    zeros(z_extents, 'single'));
    end
end

function check_an_empty_sum_is_zero()
    expect_same(pagemtimes_cu(ones(2, 0, 3), ones(0, 4, 1, 5)), zeros(2, 4, 3, 5));
    expect_kernel('scale', @dgemm_cu);
end

function check_sizes_that_do_not_fit()
    expect_error('blasgpu:shape', ['pagemtimes_cu: Y (argument 2) does not fit X: ', ...
                                   'on each page, X is 2 x 3 and Y is 4 x 5'], ...
                 @() pagemtimes_cu(ones(2, 3, 2), ones(4, 5, 2)));
    expect_error('blasgpu:shape', 'X'' is 3 x 2 and Y is 3 x 4', ...
                 @() pagemtimes_cu(ones(2, 3, 2), 'transpose', ones(3, 4), 'none'));
    expect_error('blasgpu:shape', 'Y (argument 3) does not fit X in dimension 3', ...
                 @() pagemtimes_cu(ones(2, 2, 2, 3), 0, ones(2, 2, 3, 2), 0));
    expect_error('blasgpu:shape', 'X is 1 x 1 x 2 x 4 and Y is 2 x 2 x 2 x 5', ...
                 @() pagemtimes_cu(ones(1, 1, 2, 4), ones(2, 2, 2, 5)));
    expect_error('blasgpu:shape', 'dimension 3', @() pagemtimes_cu(ones(2, 2, 0), ones(2, 2, 2)));
    expect_error('blasgpu:outOfMemory', '1 x 1 x 4294967296 x 4294967296', ...
                 @() pagemtimes_cu(ones(1, 0, 2^32), ones(0, 1, 1, 2^32)));
end

function check_arrays_that_hold_no_full_numbers()
    refused = {sparse(1), 'is sparse'
               {1}, 'must be a numeric array, but its class is cell'
               'x', 'must be a numeric array, but its class is char'
               struct(), 'must be a numeric array, but its class is struct'};
    for i = 1:size(refused, 1)
        [value, text] = refused{i, :};
        expect_error('blasgpu:type', ['X (argument 1) ', text], @() pagemtimes_cu(value, 1));
        expect_error('blasgpu:type', ['Y (argument 2) ', text], @() pagemtimes_cu(1, value));
        expect_error('blasgpu:type', ['Y (argument 3) ', text], @() pagemtimes_cu(1, 0, value, 0));
    end
end

function check_bad_flags_and_counts()
    for flag = {'conjugate', 'transposed', '', NaN}
        expect_error('blasgpu:value', 'transpX (argument 2) must be ''none'', ''transpose''', ...
                     @() pagemtimes_cu(1, flag{1}, 1, 'none'));
        expect_error('blasgpu:value', 'transpY (argument 4)', @() pagemtimes_cu(1, 0, 1, flag{1}));
    end
    expect_error('blasgpu:shape', 'single row', @() pagemtimes_cu(1, ['n'; 'o'], 1, 0));
    expect_error('blasgpu:shape', 'transpX', @() pagemtimes_cu(ones(2), ones(2), 'none', 'none'));
    expect_error('blasgpu:argumentCount', 'both flags', @() pagemtimes_cu(1, 'transpose', 1));
    expect_error('blasgpu:argumentCount', 'too few', @() pagemtimes_cu(1));
    expect_error('blasgpu:argumentCount', 'too many', @() pagemtimes_cu(1, 0, 1, 0, 1));
end

function check_an_unavailable_back_end_does_not_fall_back()
    blasgpu.options('backend', 'opencl', 'opencl_device', 999);
    expect_error('blasgpu:backendUnavailable', 'pagemtimes_cu: backend is opencl', ...
                 @() pagemtimes_cu(1i * ones(2, 2, 2), ones(2)));
end
