function checks = routine_error_checks()
%ROUTINE_ERROR_CHECKS A bad call of a BLAS routine names the argument, by name and by position.
    checks = localfunctions();
end

function expect_shape_error(text, call)
    expect_error('blasgpu:shape', text, call);
end

function several_outputs(count, action, varargin)
    outputs = cell(1, count);
    [outputs{:}] = action(varargin{:});
end

function check_every_argument_of_every_routine()
    for r = routines_like('(?!.gemm$|pagemtimes$).*')
        [names, good] = example_call(r);
        for position = 1:numel(good)
            culprit = sprintf('%s_cu: %s (argument %d)', r.name, names{position}, position);
            refused = {'blasgpu:type', {1}; 'blasgpu:shape', ones(2, 2, 2)};
            if ischar(good{position})
                refused(2, :) = {'blasgpu:value', 'X'};
            end
            for i = 1:2
                inputs = good;
                inputs{position} = refused{i, 2};
                expect_error(refused{i, 1}, culprit, @() r.call(inputs{:}));
            end
        end
        expect_error('blasgpu:argumentCount', 'too many', @() r.call(good{:}, 1));
    end
end

function check_no_array_may_be_too_short()
    for r = routines_like('(?!.gemm$|pagemtimes$).*')
        [~, good] = example_call(r);
        arrays = find(cellfun(@numel, good) > 1);
        % A lone array has any size, and so has a side of a general band matrix.
        if numel(arrays) < 2 || strcmp(r.name(2:end), 'gbmv')
            continue
        end
        for position = arrays
            inputs = good;
            inputs{position}(end, :) = [];
            expect_shape_error([r.name, '_cu: '], @() r.call(inputs{:}));
        end
    end
end

function check_sizes_that_do_not_fit()
    [A, S, x] = deal(ones(2, 3), ones(3), ones(3, 1));
    expect_shape_error('y (argument 3) must have 3 elements to fit x, but it is 1 x 4', ...
                       @() saxpy_cu(1, x, ones(1, 4)));
    expect_shape_error('x (argument 5) must have 2 elements to fit A', ...
                       @() dgemv_cu('T', 1, 0, A, x));
    expect_shape_error('y (argument 6) must have 2 elements to fit A', ...
                       @() dgemv_cu('N', 1, 0, A, x, x));
    expect_shape_error('A (argument 4) must have 3 rows to fit x', @() zgerc_cu(1, x, x, A));
    expect_shape_error('A (argument 4) must be square, but it is 2 x 3', ...
                       @() dtrsv_cu('U', 'N', 'N', A, x));
    expect_shape_error('B (argument 7) must have 3 columns to fit A, but it is 3 x 1', ...
                       @() dtrsm_cu('R', 'U', 'N', 'N', 1, S, x));
    expect_shape_error('C (argument 7) must have 1 column to fit B', ...
                       @() ssymm_cu('L', 'U', 1, 0, S, x, S));
    expect_shape_error('B (argument 6) must have 3 columns to fit A', ...
                       @() dsyr2k_cu('U', 'N', 1, 0, A, ones(2)));
    expect_shape_error('B (argument 4) must have 3 rows', @() domatcopy_cu('T', 1, A, A));
    expect_shape_error('x (argument 1) must be a vector, but it is 2 x 3', @() dnrm2_cu(A));
    expect_shape_error('param (argument 3) must have 5 elements', @() drotm_cu(x, x, 1:4));
    expect_shape_error('b (argument 2) must have 1 element,', @() drotg_cu(1, x));
end

function check_packed_lengths()
    expect_shape_error(['AP (argument 4) must have n(n+1)/2 elements for some n, ', ...
                        'such as 3 or 6, but it has 5'], @() dtpmv_cu('U', 'N', 'N', 1:5, 1:3));
    expect_shape_error('x (argument 5) must have 3 elements to fit AP', ...
                       @() dtpmv_cu('U', 'N', 'N', 1:6, 1:2));
    expect_shape_error('AP (argument 4) must have 6 elements to fit x', ...
                       @() dspr_cu('U', 1, 1:3, 1:10));
    expect_shape_error('AP (argument 4) must be a vector', @() dspr_cu('U', 1, 1:3, ones(2, 3)));
end

function check_bands()
    [A, x] = deal(ones(3, 4), ones(4, 1));
    for width = {-1, 0.5, NaN, Inf, 1e19, int8(-1)}
        expect_error('blasgpu:value', 'ku (argument 3) must be a whole number', ...
                     @() dgbmv_cu('N', 1, width{1}, 1, 0, A, x));
    end
    expect_error('blasgpu:type', 'k (argument 2) must be real', @() zhbmv_cu('U', 1i, 1, 0, A, x));
    expect_shape_error('A (argument 6) must have a row for each of the band''s 4 diagonals', ...
                       @() dgbmv_cu('N', 1, 2, 1, 0, A, x));
    expect_shape_error('A (argument 6) must have a row', @() dgbmv_cu('N', 2^53, 2^53, 1, 0, A, x));
    expect_shape_error('x (argument 7) must have 4', @() dgbmv_cu('N', 1, 1, 1, 0, A, 1:3));
    expect_shape_error('y (argument 8) must have 4', @() dgbmv_cu('T', 1, 1, 1, 0, A, x, 1:3));
end

function check_the_output_is_needed_unless_beta_is_zero()
    for beta = [1, NaN, 1e-60]
        expect_error('blasgpu:argumentCount', 'y (argument 6) is needed unless beta is 0', ...
                     @() sgemv_cu('N', 1, beta, 2, 3));
    end
    expect_shape_error('C (argument 6) must be 2 x 2; [] will do only when beta is 0', ...
                       @() zsyrk_cu('U', 'N', 1, 1i, [1; 2], []));
    expect_shape_error('only when beta is 0', @() dgbmv_cu('N', 0, 0, 1, 1, 1:2, 1:2, []));
    expect_shape_error('A (argument 4)', @() dger_cu(1, 2, 3, []));
    expect_error('blasgpu:argumentCount', 'too few', @() daxpy_cu(1, 2));
end

function check_flags()
    expect_error('blasgpu:type', 'uplo (argument 1) must be ''U'' or ''L'', but its class is', ...
                 @() dsyr_cu(1, 1, 1, 1));
    for text = {'', ' ', 'Left', 'U'}
        expect_error('blasgpu:value', 'side (argument 1) must be ''L'' or ''R''', ...
                     @() dtrsm_cu(text{1}, 'U', 'N', 'N', 1, 1, 1));
    end
    expect_error('blasgpu:value', 'trans (argument 1)', @() zgemv_cu('R', 1, 0, 1, 1));
    for trans = {'T', 1, ' '}
        expect_error('blasgpu:value', 'trans (argument 2) must be 0, 2, ''N'' or ''C''', ...
                     @() zherk_cu('U', trans{1}, 1, 0, 1));
    end
    for trans = {'c', 2}
        expect_error('blasgpu:value', 'trans (argument 2) must be 0, 1, ''N'' or ''T''', ...
                     @() csyr2k_cu('U', trans{1}, 1, 0, 1, 1));
    end
end

function check_classes()
    expect_error('blasgpu:type', 'y (argument 2) must be real', @() ddot_cu(1, 1i));
    expect_error('blasgpu:type', 'alpha (argument 1) must be real', @() zdscal_cu(1i, 1));
    expect_error('blasgpu:type', 'alpha (argument 2) must be real', @() cher_cu('U', 1i, 1, 1));
    expect_error('blasgpu:type', 'beta (argument 4) must be real', ...
                 @() zher2k_cu('U', 'N', 1i, 1i, 1, 1, 1));
    expect_error('blasgpu:type', 'full(A)', @() dgemv_cu('N', 1, 0, sparse(1), 1));
    expect_error('blasgpu:type', 'char', @() dasum_cu('text'));
end

function check_output_count()
    expect_error('blasgpu:outputCount', 'returns 1', @() several_outputs(2, @dscal_cu, 1, 1));
    expect_error('blasgpu:outputCount', 'returns 2', @() several_outputs(3, @dswap_cu, 1, 1));
    expect_error('blasgpu:outputCount', 'returns 3', @() several_outputs(4, @zrotg_cu, 1, 1));
end

function check_a_result_too_large_to_allocate()
    expect_error('blasgpu:outOfMemory', '4294967296 x 4294967296', ...
                 @() ssyrk_cu('U', 'N', 1, 0, zeros(2^32, 0)));
end

function check_an_unavailable_back_end_does_not_fall_back()
    previous = blasgpu.options('backend', 'opencl', 'opencl_device', 999);
    expect_error('blasgpu:backendUnavailable', 'caxpy_cu: backend is opencl', ...
                 @() caxpy_cu(1, 1i, 2));
    blasgpu.options(previous);
    expect_same(caxpy_cu(1, 1i, 2), 2 + 1i);
    expect_served('caxpy');
end
