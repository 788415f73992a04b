function checks = array_memory_checks()
%ARRAY_MEMORY_CHECKS A blasgpu.array's memory goes with its last reference, wherever that is.
    checks = localfunctions();
end

function check_every_kind_of_holder_lets_go()
    holders = {@(G) G, @(G) {G, {G}}, @(G) struct('field', G), @(G) @() G, @(G) G', ...
               @(G) array_holder(G), @(G) {struct('f', @() G)}};
    before = allocated_bytes();
    for i = 1:numel(holders)
        holder = holders{i}(blasgpu.array(ones(100)));
        copy = holder;
        clear holder
        assert(allocated_bytes() >= before + 80000, 'holder %d lost its array', i);
        clear copy
        assert(allocated_bytes() == before, 'holder %d leaked its array', i);
    end
end

function check_overwriting_and_removing_let_go()
    before = allocated_bytes();
    G = blasgpu.array(ones(100));
    [list, record] = deal({G, 1}, struct('G', G, 'other', 1));
    G = 0; %#ok<NASGU>
    list(1) = []; %#ok<NASGU>
    expect_same(gather(record.G), ones(100));
    record = rmfield(record, 'G'); %#ok<NASGU>
    expect_same(allocated_bytes(), before);
end

function fail_midway(G)
    local = G * G;
    disp((local + 1) * (2 * G)' + (G - 1) * ones(3));
end

function check_an_error_in_mid_expression_lets_go()
    G = blasgpu.array(ones(100));
    before = allocated_bytes();
    expect_error('Octave:nonconformant-args', 'op2 is 3x3', @() fail_midway(G));
    expect_same(allocated_bytes(), before);
end

function check_uploads_and_conversions_do_not_outlast_their_call()
    G = blasgpu.array(ones(100));
    before = allocated_bytes();
    product = ssymm_cu('L', 'U', 1, 1, G', ones(100), G);
    expect_same(allocated_bytes() - before, 80000);
    expect_same(gather(product), 101 * ones(100));
end

function check_a_transposed_product_allocates_only_its_result(gemm)
    [A, B] = deal(whole_numbers(gemm, 2000, 1500), whole_numbers(gemm, 2000, 2));
    [G, H] = deal(blasgpu.array(A), blasgpu.array(B));
    blasgpu.synchronize();
    blasgpu.release_workspace();
    before = blasgpu.memory_info();
    turned = G';
    expect_same(allocated_bytes(), before.allocated_bytes);

    product = turned * H;
    expect_kernel('', gemm);
    after = blasgpu.memory_info();
    expected = A' * B;
    variable = whos('expected');
    expect_same(after.allocated_bytes - before.allocated_bytes, variable.bytes);
    expect_same(gather(product), expected);
end
