function checks = package_checks()
%PACKAGE_CHECKS The functions of the blasgpu package.
    checks = localfunctions();
end

function value = setting(name)
    settings = blasgpu.options();
    value = settings.(name);
end

function check_info()
    library = blasgpu.info();
    expect_same(fieldnames(library)', ...
                {'version', 'backend', 'cpu_library', 'gpu_problem', 'devices', ...
                 'opencl_problem', 'opencl_devices', 'settings', 'tuning'});
    assert(~isempty(regexp(library.version, '^\d+\.\d+\.\d+$', 'once')), 'bad version');
    expect_same(library.backend, getenv('BLASGPU_BACKEND'));
    assert(~isempty(strfind(library.cpu_library, 'OpenBLAS')), '%s', library.cpu_library);
    expect_same(library.settings, blasgpu.options());
    expect_same(fieldnames(library.devices)', ...
                {'name', 'memory_bytes', 'capability', 'multiprocessors'});
    if strcmp(library.backend, 'cuda')
        assert(isempty(library.gpu_problem), '%s', library.gpu_problem);
        device = library.devices(1);
        assert(~isempty(device.name) && device.memory_bytes > 2^28 && device.multiprocessors > 0);
        assert(isequal(size(device.capability), [1, 2]) && device.capability(1) >= 5);
    else
        assert(~isempty(library.devices) || ~isempty(library.gpu_problem), 'no GPU, and no reason');
    end
end

function check_settings_start_from_the_environment()
    kernels = getenv('BLASGPU_KERNELS');
    if isempty(kernels)
        kernels = 'auto';
    end
    expect_same(blasgpu.options(), ...
                struct('backend', getenv('BLASGPU_BACKEND'), 'accuracy', 'standard', ...
                       'kernels', kernels, 'memory_limit', 'none', 'log', '0', ...
                       'device', 'auto', 'threads', 'auto', 'openblas', 'auto', ...
                       'opencl_device', 'auto', 'tuning', 'auto'));
end

function check_previous_settings_can_be_passed_back()
    before = blasgpu.options();
    previous = blasgpu.options('backend', 'auto', 'accuracy', 'strict', 'kernels', 'portable', ...
                               'memory_limit', '3G', 'log', true);
    expect_same(previous, before);
    changed = blasgpu.options(previous);
    expect_same({changed.backend, changed.accuracy, changed.kernels, changed.log}, ...
                {'auto', 'strict', 'portable', '1'});
    expect_same(blasgpu.options(), before);
    blasgpu.options(changed);
    expect_same(blasgpu.options(), changed);
end

function check_a_struct_may_name_only_some_settings()
    expected = blasgpu.options();
    blasgpu.options(struct());
    blasgpu.options(struct('accuracy', 'fast'));
    expected.accuracy = 'fast';
    expect_same(blasgpu.options(), expected);
end

function check_spellings_of_a_value()
    blasgpu.options('Accuracy', ' STRICT ');
    expect_same(setting('accuracy'), 'strict');
    blasgpu.options(string('accuracy'), string('fast'));
    expect_same(setting('accuracy'), 'fast');
    for default = {'', []}
        blasgpu.options('accuracy', 'fast', 'accuracy', default{1});
        expect_same(setting('accuracy'), 'standard');
    end

    blasgpu.options('memory_limit', '8G');
    eight_gigabytes = setting('memory_limit');
    for bytes = {2^33, single(2^33), uint64(2^33)}
        blasgpu.options('memory_limit', 'none', 'memory_limit', bytes{1});
        expect_same(setting('memory_limit'), eight_gigabytes);
    end
end

function check_a_device_can_be_chosen()
    library = blasgpu.info();
    if isempty(library.devices)
        expect_error('blasgpu:value', 'device', @() blasgpu.options('device', -2));
    else
        blasgpu.options('device', 0);
        expect_same(setting('device'), '0');
        expect_same(sgemm_cu(0, 0, 1, 0, 2, 3), 6);
        expect_kernel();
    end
end

function check_threads_do_not_change_the_result()
    A = randn(1100);
    expected = sgemm_cu(0, 1, 1, 1, A, A, A);
    blasgpu.options('threads', 1);
    expect_same(setting('threads'), '1');
    expect_same(sgemm_cu(0, 1, 1, 1, A, A, A), expected);
    expect_kernel('tuned');
end

function check_values_are_read_as_the_variables_are()
    for limit = {'1.5G', '1536 MiB', '"1.5gb"', 1.5 * 2^30}
        blasgpu.options('memory_limit', limit{1}, 'log', 'On');
        expect_same({setting('memory_limit'), setting('log')}, {'1610612736', '1'});
    end
    blasgpu.options('memory_limit', Inf, 'log', 'no');
    expect_same({setting('memory_limit'), setting('log')}, {'none', '0'});
end

function check_a_change_prints_nothing()
    assert(isempty(evalc('blasgpu.options(''accuracy'', ''strict'')')));
    assert(~isempty(strfind(evalc('blasgpu.options()'), 'strict')));
end

function check_one_bad_pair_changes_nothing()
    before = blasgpu.options();
    refused = {'blasgpu:value', 'cuda', {'backend', 'quantum'}
               'blasgpu:value', 'colour', {'colour', 'red'}
               'blasgpu:value', 'memory_limit', {'memory_limit', -1}
               'blasgpu:value', 'memory_limit', {'memory_limit', NaN}
               'blasgpu:value', 'device', {'device', 0.5}
               'blasgpu:value', 'log', {'log', 2}
               'blasgpu:value', 'threads', {'threads', -1}
               'blasgpu:type', 'log', {'log', {1}}
               'blasgpu:type', 'log', {'log', [0, 1]}
               'blasgpu:type', 'name (argument 5)', {1, 'cpu'}
               'blasgpu:shape', 'value (argument 6)', {'log', ['0'; '1']}
               'blasgpu:argumentCount', '''log'' has none', {'log'}};
    for i = 1:size(refused, 1)
        [identifier, text, bad_pair] = refused{i, :};
        expect_error(identifier, text, ...
                     @() blasgpu.options('accuracy', 'strict', 'memory_limit', '1G', bad_pair{:}));
        expect_same(blasgpu.options(), before);
    end
end

function check_the_back_end_setting_reaches_sgemm()
    previous = blasgpu.options('backend', 'cpu');
    sgemm_cu(0, 0, 1, 0, 2, 3);
    expect_same(blasgpu.last_kernel(), 'cpu sgemm openblas');
    blasgpu.options(previous);
    sgemm_cu(0, 0, 1, 0, 2, 3);
    expect_kernel();
end

function check_strict_and_portable_avoid_the_tensor_cores()
    plain_path = struct('cpu', 'openblas', 'cuda', 'fma');
    A = randn(1024);
    for pair = {{'accuracy', 'strict'}, {'kernels', 'portable'}}
        previous = blasgpu.options(pair{1}{:});
        expect_product(sgemm_cu(0, 0, 1, 0, A, A), 1, 0, A, A, A);
        expect_kernel(plain_path.(getenv('BLASGPU_BACKEND')));
        expect_same(blasgpu.last_fallback(), 0);
        blasgpu.options(previous);
    end
end

function check_last_fallback()
    A = randn(1024);
    B = randn(1024);
    sgemm_cu(0, 0, 1, 0, A, B);
    expect_kernel('tuned');
    ordinary = blasgpu.last_fallback();
    A(1, 1) = NaN;
    sgemm_cu(0, 0, 1, 0, A, B);
    with_nan = blasgpu.last_fallback();
    if has_split_kernel()
        assert(ordinary < with_nan && with_nan < 0.002, ...
               'the shares are %g and %g', ordinary, with_nan);
    else
        expect_same([ordinary, with_nan], [0, 0]);
    end
end

function check_release_workspace_can_repeat_and_keeps_the_settings()
    blasgpu.options('accuracy', 'strict');
    sgemm_cu(0, 0, 1, 0, ones(64), ones(64));
    blasgpu.release_workspace();
    blasgpu.release_workspace();
    expect_same(setting('accuracy'), 'strict');
    expect_same(sgemm_cu(0, 0, 1, 0, ones(64), ones(64)), 64 * ones(64));
    expect_kernel();
end

function check_every_function_has_help()
    for letter = 'sdcz'
        usage = [letter, 'gemm_cu(transa, transb, alpha, beta, A, B, C)'];
        assert(~isempty(strfind(help([letter, 'gemm_cu']), usage)), 'no help for %s', usage);
    end
    assert(~isempty(strfind(help('pagemtimes_cu'), 'pagemtimes_cu(X, transpX, Y, transpY)')));
    for name = {'info', 'options', 'last_kernel', 'last_fallback', 'release_workspace', ...
                'memory_info', 'synchronize', 'capture'}
        full_name = ['blasgpu.', name{1}];
        assert(~isempty(strfind(help(full_name), [full_name, '('])), 'no help for %s', full_name);
    end
end
