function checks = classdef_checks()
%CLASSDEF_CHECKS What holds only for MATLAB's class: its handles, its objects and its host logicals.
    checks = localfunctions();
end

function check_what_matlab_saves_holds_the_values(gemm)
    X = whole_numbers(gemm, 3, 2);
    saved = saveobj(blasgpu.array(X')');
    expect_same(saved.values, X);
    expect_same(gathered(blasgpu.array.loadobj(saved)), X);
end

function check_a_forged_handle_finds_nothing()
    arrays = {blasgpu.array(1), blasgpu.array(2), blasgpu.array(3)};
    handles = cellfun(@handle_of, arrays, 'UniformOutput', false);
    [first, second] = handles{1:2};
    forged = {uint64([0, 0]), uint64([]), first(1), [first, first], intmax('uint64') * [1, 1], ...
              [first(1), second(2)], first + 1, first + uint64([1, 0]), first + uint64([0, 1])};
    for handle = forged
        G = blasgpu.array([], handle{1});
        for action = {@gather, @size, @disp, @(G) G + 1, @(G) ddot_cu(1, G)}
            expect_error('blasgpu:handle', 'has no memory', @() action{1}(G));
        end
    end
    clear G
    expect_same(cellfun(@gather, arrays), 1:3);
end

function check_a_stale_handle_never_finds_the_next_array()
    G = blasgpu.array(1:3);
    handle = handle_of(G);
    clear G
    successor = blasgpu.array(4:6);
    reused = handle_of(successor);
    expect_same(reused(1), handle(1));
    expect_error('blasgpu:handle', 'argument 2', @() successor + blasgpu.array([], handle));
    expect_same(gather(successor), 4:6);
end

function check_several_objects_are_not_taken_for_one()
    G = blasgpu.array(1);
    two = builtin('subsasgn', G, substruct('()', {2}), G);
    for action = {@gather, @size, @(G) G + 1, @(G) G(1), @(G) ddot_cu(1, G)}
        expect_error('blasgpu:type', 'an array of 2 objects', @() action{1}(two));
    end
end

function check_an_array_of_no_objects_is_empty()
    G = blasgpu.array(1);
    none = builtin('subsref', builtin('subsasgn', G, substruct('()', {2}), G), substruct('()', {[]}));
    expect_same(gather(none), []);
    expect_same(gathered(none + 1), []);
    expect_same(gathered(ddot_cu(none, none)), 0);
end

function check_comparisons_come_to_the_host()
    G = blasgpu.array([1, 2, 3]);
    expect_same([G > 1, ~G, any(G), logical(G)], logical([0, 1, 1, 0, 0, 0, 1, 1, 1, 1]));
end

function check_what_the_class_refuses()
    G = blasgpu.array([1, 2, 3]);
    expect_error('blasgpu:type', 'is a gpuArray', @() blasgpu.array(gpuArray()));
    expect_error('blasgpu:value', 'must be a whole number', @() size(G, 0));
    expect_error('blasgpu:notSupported', 'in parentheses', @() G{1});
    expect_error('blasgpu:notSupported', 'in parentheses', @() G.handle);
end

function check_disp()
    A = single([1, 2i; 3, 4]);
    expect_same(evalc('disp(blasgpu.array(A))'), ...
                ['  2 x 2 complex single blasgpu.array', newline(), evalc('disp(A)')]);
    expect_same(evalc('disp(blasgpu.array(ones(40)))'), ['  40 x 40 double blasgpu.array', newline()]);
    assert(~isempty(strfind(evalc('G = blasgpu.array(42)'), '42')));
end

function check_a_captured_comparison_stays_on_the_device()
    G = blasgpu.array([1, 2, 3]);
    step = blasgpu.capture(@(X) X .* (X > 1), G);
    expect_same(gathered(step(G)), [0, 2, 3]);
end

function check_integers_and_masks_in_matlabs_hooks()
    G = blasgpu.internal.gateway('gpuArray', int8([1, 2]));
    expect_same(gathered(blasgpu.array.loadobj(saveobj(G))), int8([1, 2]));
    expect_same(gathered(onesLike(G, 1, 3)), int8([1, 1, 1]));
    expect_same(subsindex(G), [0, 1]);
    expect_same(subsindex(blasgpu.internal.gateway('gpuArray', [false, true])), 1);
    expect_same(1:G(2), int8(1:2));
end

function check_mathworks_gpuarray_is_refused()
    G = gpuArray();
    expect_error('blasgpu:type', 'gather(x)', @() snrm2_cu(G));
    expect_error('blasgpu:type', 'gather(A)', @() sgemm_cu(0, 0, 1, 0, G, 1));
    expect_error('blasgpu:type', 'gather(alpha)', @() sgemm_cu(0, 0, G, 0, 1, 1));
    expect_error('blasgpu:type', 'gather(X)', @() pagemtimes_cu(G, 1));
end
