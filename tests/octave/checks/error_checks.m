function checks = error_checks()
%ERROR_CHECKS Each bad call gets an error that names the argument, and the next call works.
    checks = localfunctions();
end

function inputs = good_inputs()
    inputs = {0, 0, 1, 1, ones(2, 3), ones(3, 4), ones(2, 4)};
end

function expect_refused(positions, value, identifier, text)
    for gemm = {@sgemm_cu, @dgemm_cu, @cgemm_cu, @zgemm_cu}
        expect_refused_by(gemm{1}, positions, value, identifier, text);
    end
end

function expect_refused_by(gemm, positions, value, identifier, text)
    names = {'transa', 'transb', 'alpha', 'beta', 'A', 'B', 'C'};
    for position = positions
        inputs = good_inputs();
        inputs{position} = value;
        call = @() gemm(inputs{:});
        culprit = sprintf('%s: %s (argument %d)', func2str(gemm), names{position}, position);
        expect_error(identifier, culprit, call);
        expect_error(identifier, text, call);
    end
    inputs = good_inputs();
    expect_same(gemm(inputs{:}), 4 * ones(2, 4));
    expect_kernel('', gemm);
end

function two_outputs(action, varargin)
    [~, ~] = action(varargin{:});
end

function one_output(action)
    [~] = action();
end

function check_argument_count(gemm)
    inputs = [good_inputs(), {1}];
    usage = [func2str(gemm), '(transa, transb, alpha, beta, A, B, C)'];
    for count = [0:5, 8]
        expect_error('blasgpu:argumentCount', usage, @() gemm(inputs{1:count}));
    end
    for name = {'info', 'last_kernel', 'last_fallback', 'release_workspace'}
        expect_error('blasgpu:argumentCount', ['blasgpu.', name{1}, ': too many'], ...
                     @() feval(['blasgpu.', name{1}], 1));
    end
end

function check_output_count()
    inputs = good_inputs();
    expect_error('blasgpu:outputCount', 'sgemm_cu', @() two_outputs(@sgemm_cu, inputs{:}));
    for name = {'blasgpu.info', 'blasgpu.options', 'blasgpu.last_kernel', 'blasgpu.last_fallback'}
        expect_error('blasgpu:outputCount', name{1}, @() two_outputs(str2func(name{1})));
    end
    expect_error('blasgpu:outputCount', 'blasgpu.release_workspace', ...
                 @() one_output(@blasgpu.release_workspace));
end

function check_c_is_needed_unless_beta_is_zero(gemm)
    for beta = [1, NaN, 1e-60]
        expect_error('blasgpu:argumentCount', 'C (argument 7) is needed unless beta is 0', ...
                     @() gemm(0, 0, 1, beta, 2, 3));
    end
    expect_refused(7, [], 'blasgpu:shape', 'only when beta is 0');
end

function check_inner_sizes()
    expect_refused(6, ones(5, 4), 'blasgpu:shape', 'A is 2 x 3 and B is 5 x 4');
    expect_refused(6, [], 'blasgpu:shape', 'B is 0 x 0');
    expect_refused(6, 1, 'blasgpu:shape', 'B is 1 x 1');
    expect_error('blasgpu:shape', 'A'' is 3 x 2 and B'' is 4 x 3', ...
                 @() sgemm_cu(1, 1, 1, 0, ones(2, 3), ones(3, 4)));
end

function check_shape_of_c()
    for C = {ones(4, 2), ones(2, 5), ones(3, 4), ones(8, 1), 1, zeros(0, 4)}
        expect_refused(7, C{1}, 'blasgpu:shape', 'must be 2 x 4');
    end
    expect_error('blasgpu:shape', 'C (argument 7)', @() sgemm_cu(0, 0, 1, 0, 2, 3, ones(2)));
end

function check_classes_that_hold_no_numbers()
    expect_refused(3:7, 'x', 'blasgpu:type', 'char');
    expect_refused(3:7, string('x'), 'blasgpu:type', 'string');
    expect_refused(1:7, {1}, 'blasgpu:type', 'cell');
    expect_refused(1:7, struct('x', 1), 'blasgpu:type', 'struct');
    expect_refused(1:7, @sin, 'blasgpu:type', 'function_handle');
    expect_refused(1:7, containers.Map(), 'blasgpu:type', 'Map');
    expect_error('blasgpu:type', 'C (argument 7)', @() sgemm_cu(0, 0, 1, 0, 2, 3, {}));
end

function check_complex()
    expect_refused(1:2, 1 + 2i, 'blasgpu:type', 'complex');
    for value = {1 + 2i, single(1i) * ones(2, 3)}
        expect_refused_by(@sgemm_cu, 3:7, value{1}, 'blasgpu:type', 'complex; use cgemm_cu');
        expect_refused_by(@dgemm_cu, 3:7, value{1}, 'blasgpu:type', 'complex; use zgemm_cu');
    end
    expect_refused_by(@zgemm_cu, 3:7, sparse(1i), 'blasgpu:type', 'full(');
    expect_refused_by(@zgemm_cu, 3:4, [1i, 2], 'blasgpu:shape', '2 elements');
    expect_error('blasgpu:shape', 'A.'' is 3 x 2 and B'' is 4 x 3', ...
                 @() zgemm_cu('T', 'C', 1, 0, 1i * ones(2, 3), 1i * ones(3, 4)));
end

function check_sparse()
    expect_refused(1:7, sparse(1), 'blasgpu:type', 'full(');
    expect_refused(5, sparse(2, 3), 'blasgpu:type', 'sparse');
    expect_refused(6, sparse(true(3, 4)), 'blasgpu:type', 'sparse');
end

function check_more_than_two_dimensions()
    % With their last dimensions folded together, these would fit.
    expect_refused(5, ones(2, 1, 3), 'blasgpu:shape', '3 dimensions');
    expect_refused(6, ones(3, 2, 2), 'blasgpu:shape', '3 dimensions');
    expect_refused(7, ones(2, 2, 1, 2), 'blasgpu:shape', '4 dimensions');
    expect_refused(5:7, ones(2, 2, 2), 'blasgpu:shape', 'pagemtimes_cu');
end

function check_scalars_have_one_element()
    expect_refused(1:4, [1, 2], 'blasgpu:shape', '2 elements');
    expect_refused(1:4, [], 'blasgpu:shape', '0 elements');
    expect_refused(1:4, ones(1, 1, 3), 'blasgpu:shape', '3 elements');
end

function check_flags()
    expect_refused(1:2, NaN, 'blasgpu:value', 'NaN');
    expect_refused(1:2, single(NaN), 'blasgpu:value', 'NaN');
    for text = {'X', '0', 'NT', 'none', '', '%s%n'}
        expect_refused(1:2, text{1}, 'blasgpu:value', ['but it is ''', text{1}, '''']);
    end
    expect_refused(1:2, string('X'), 'blasgpu:value', '''X''');
    expect_refused(1:2, repmat('N', 1, 5000), 'blasgpu:value', 'NNN');
    expect_refused(1:2, ['N'; 'T'], 'blasgpu:shape', 'single row');
end

function check_a_result_too_large_to_allocate(gemm)
    square = @(n) gemm(0, 0, 1, 0, zeros(n, 0), zeros(0, n));
    % The count of bytes overflows to 0.
    expect_error('blasgpu:outOfMemory', '4294967296 x 4294967296', @() square(2^32));
    % This only exceeds the address space.
    expect_error('blasgpu:outOfMemory', 'cannot allocate the 268435456 x 268435456 result', ...
                 @() square(2^28));
    expect_same(square(2), zeros(2));
end

function check_an_unavailable_back_end_does_not_fall_back(gemm)
    blasgpu.options('backend', 'opencl', 'opencl_device', 999);
    expect_error('blasgpu:backendUnavailable', [func2str(gemm), ': backend is opencl'], ...
                 @() gemm(0, 0, 1, 0, 2, 3));
end

function check_a_failed_call_leaves_c_alone()
    C = [1, 2; 3, 4];
    try
        C = sgemm_cu(0, 0, 1, 1, ones(2, 3), ones(2), C);
    catch failure
        expect_same(failure.message(1:12), 'sgemm_cu: B ');
    end
    expect_same(C, [1, 2; 3, 4]);
end

function check_direct_calls_of_the_gateway()
    expect_error('blasgpu:internal', 'directly', @() blasgpu.internal.gateway());
    expect_error('blasgpu:internal', 'directly', @() blasgpu.internal.gateway(1));
    expect_error('blasgpu:internal', 'rebuild', @() blasgpu.internal.gateway('unknown_cu'));
end
