function checks = convention_checks()
%CONVENTION_CHECKS What all BLAS routines share: flags, classes, shapes, optional arrays and help.
    checks = localfunctions();
end

function check_spellings_of_flags()
    [A, B] = deal([1, 2i; 3, 4], [5, 6; 7i, 8]);
    expect_same(ztrmm_cu('r', 'l', 'c', 'u', 1, A, B), B * [1, 0; 3, 1]');
    expect_same(ztrmm_cu(string('L'), string('u'), string('T'), string('n'), 1, A, B), ...
                triu(A).' * B);
    numbers = {0, 'N'; false, 'N'; 1, 'T'; -3.5, 'T'; true, 'T'; 2, 'C'; int8(2), 'C'};
    for i = 1:size(numbers, 1)
        expect_same(zgemv_cu(numbers{i, 1}, 1, 0, A, [1; 1]), apply_op(numbers{i, 2}, A) * [1; 1]);
    end
    expect_same(zherk_cu('U', 2, 1, 0, [1i; 2]), 5);
    expect_same(zsyrk_cu('U', 1, 1, 0, [1i; 2]), 3);
    expect_same(dsyrk_cu('U', 'C', 1, 0, [1; 2]), 5);
    expect_served('dsyrk');
end

function check_integers_and_logicals_count_as_double()
    classes = {'logical', 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'};
    for r = routines_like('.axpy')
        for name = classes
            x = cast([1, 0, 1], name{1});
            expect_same(r.call(cast(1, name{1}), x, x), [2, 0, 2]);
            expect_same(r.call(0.5, x, single(x)), cast([1.5, 0, 1.5], r.precision));
        end
        expect_same(r.call(1, int8(-128), uint32(2^20)), 2^20 - 128);
        expect_served(r.name);
    end
    expect_same(dsbmv_cu('U', uint8(0), 1, 0, int8([2, 3]), true(2, 1)), [2; 3]);
end

function check_only_s_and_c_routines_round()
    for r = routines_like('.copy')
        x = pi + r.is_complex * [1i, 1i / 3];
        expect_same(r.call(x), double(cast(x, r.precision)));
        expect_same(r.call(single(x)), cast(single(x), r.precision));
        expect_same(r.call(x, single([])), cast(x, r.precision));
        expect_served(r.name);
    end
    expect_same(sscal_cu(single(2), 3), 6);
end

function check_complex_routines_take_any_mix_of_real_and_complex()
    for r = routines_like('[cz]axpy')
        expect_routine(r, {1i}, {[1, 2], [3, 4]}, [3 + 1i, 4 + 2i]);
        expect_routine(r, {2}, {[1i, 2], [3, 4]}, [3 + 2i, 8]);
        expect_routine(r, {2}, {complex([1, 2], 0), [3i, 4]}, [2 + 3i, 8]);
    end
end

function check_ranges_and_diagonal_matrices()
    expect_same(ddot_cu(1:4, 4:-1:1), 20);
    expect_same(sger_cu(1, 1:2, 1:2, eye(2)), [2, 2; 2, 5]);
    expect_same(zsymm_cu('L', 'U', 1, 1, 1i * eye(40), eye(40), 2i * eye(40)), full(3i * eye(40)));
    expect_served('zsymm');
end

function check_the_other_triangle_keeps_every_bit()
    for r = routines_like('.syrk')
        C = [pi, 1e300, 1 / 3; NaN, 1e-300, 0.1; -Inf, exp(1), 7] + r.is_complex * 1i / 7;
        for uplo = 'UL'
            expect_same(r.call(uplo, 'N', 1, 0, ones(3, 1), C), with_triangle(C, uplo, ones(3)));
        end
        expect_same(r.call('U', 'N', 1, 0, [1; 2], int8([5, 6; 7, 8])), [1, 2; 7, 4]);
        expect_served(r.name);
    end
end

function check_an_array_may_be_passed_twice()
    x = [1; 2];
    shared = x;
    expect_same(daxpy_cu(2, x, x), [3; 6]);
    expect_same(dtrmm_cu('L', 'U', 'N', 'N', 1, x * x', x * x'), [5, 10; 8, 16]);
    expect_same([x, shared], [1, 1; 2, 2]);
    expect_served('dtrmm');
end

function check_a_vector_that_is_left_out_lies_like_x()
    A = [1, 2; 3, 4; 5, 6];
    for r = routines_like('.gemv')
        for y = {{}, {[]}}
            expect_routine(r, {'N', 1, 0}, [{A, [1; 1]}, y{1}], [3; 7; 11]);
            expect_routine(r, {'N', 1, 0}, [{A, [1, 1]}, y{1}], [3, 7, 11]);
            expect_routine(r, {'N', 1, 0}, [{A(:, 1), 2}, y{1}], [2; 6; 10]);
        end
    end
    expect_same(dspmv_cu('U', 1, 0, [1, 2, 3], [1; 1]), [3; 5]);
    expect_same(dspr_cu('U', 1, [1; 2], [0, 0, 0]), [1, 2, 4]);
end

function check_the_height_of_a_band_matrix()
    A = [1, 0; 2, 3; 0, 4];
    band = band_storage(A, 1, 0);
    expect_same(dgbmv_cu('N', 1, 0, 1, 0, band, [1; 1], NaN(3, 1)), [1; 5; 4]);
    expect_same(dgbmv_cu('T', 1, 0, 1, 0, band, [1; 1; 1]), [3; 7]);
    expect_same(dgbmv_cu('N', 1, 0, 1, 0, band, [1; 1]), [1; 5]);
    expect_same(dgbmv_cu('N', 1, 0, 1, 0, band, [1; 1], []), [1; 5]);
    expect_same(dgbmv_cu('N', 1, 0, 1, 0, [band; NaN(3, 2)], [1; 1]), [1; 5]);
    expect_served('dgbmv');
end

function check_empty_arrays()
    for letter = 'sdcz'
        call = @(name, varargin) feval([letter, name, '_cu'], varargin{:});
        expect_same(call('axpy', 1, [], zeros(1, 0)), zeros(1, 0));
        expect_same(call('copy', []), []);
        expect_same(call('axpby', 1, 1, [], []), []);
        expect_same(call('tpsv', 'U', 'N', 'N', [], zeros(0, 1)), zeros(0, 1));
        expect_same(call('tbmv', 'U', 'N', 'N', 2, [], []), []);
        expect_same(call('trsm', 'L', 'U', 'N', 'N', 1, [], zeros(0, 3)), zeros(0, 3));
        expect_same(call('syrk', 'U', 'N', 1, 0, zeros(2, 0)), zeros(2));
        expect_same(call('omatcopy', 'T', 1, zeros(0, 3)), zeros(3, 0));
        % As in reference BLAS, gemv with an empty matrix does not even scale y.
        expect_same(call('gemv', 'C', 1, 2, zeros(0, 2), [], [3, 4]), [3, 4]);
        expect_same(call('gemv', 'C', 1, 0, zeros(0, 2), []), [0; 0]);
        expect_served([letter, 'gemv'], 'none');
    end
    expect_same([ddot_cu([], []), zdotc_cu([], []), snrm2_cu([]), dzasum_cu([])], [0, 0, 0, 0]);
    expect_same(sdsdot_cu(3, [], []), 3);
end

function check_a_call_with_no_output_sets_ans()
    dswap_cu(1, 2);
    expect_same(ans, 2); %#ok<NOANS>
end

function run_example(code)
    eval(code);
end

function check_help_names_the_arguments_and_its_example_runs()
    for r = routines_like('(?!.gemm$|pagemtimes$).*')
        text = help([r.name, '_cu']);
        usage = regexp(text, [r.name, '_cu\((.*?)\)'], 'tokens', 'once');
        expect_error('blasgpu:argumentCount', ['_cu(', usage{1}, ')'], r.call);
        for name = strsplit(usage{1}, ', ')
            assert(~isempty(regexp(text, ['\n +', name{1}, '  +\S'], 'once')), ...
                   'the help of %s does not explain %s', r.name, name{1});
        end
        example = regexp(text, 'Example:(.*)See also', 'tokens', 'once');
        run_example(example{1});
        expect_served(r.name);
    end
end
