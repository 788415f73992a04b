function entries = entry_points()
%ENTRY_POINTS Each public function and method, with the inputs of a good call.

    [A, x] = deal(triu(magic(4)), (1:4)');
    [G, v] = deal(blasgpu.array(A), blasgpu.array(x));
    functions = {
        'pagemtimes_cu', {ones(3, 4, 2), ones(4, 5, 1, 3)}
        'pagemtimes_cu', {ones(4, 3, 2), 'transpose', ones(5, 4, 2), 'c'}
        'pagemtimes_cu', {ones(1, 1, 2), 'n', ones(5, 4, 2), 't'}
        'mldivide_cu', {magic(4) + eye(4), x}
        'mldivide_cu', {[A; A], ones(8, 2)}
        'pagemldivide_cu', {cat(3, A, A'), x}
        'pagemldivide_cu', {ones(3, 4, 2), 'transpose', ones(4, 2, 1, 3)}
        'lu_cu', {A'}
        'lu_cu', {ones(3, 4), 'vector'}
        'chol_cu', {A' * A, 'lower'}
        'qr_cu', {A'}
        'qr_cu', {ones(4, 3), x, 'econ'}
        'inv_cu', {A'}
        'blasgpu.array', {A}
        'blasgpu.array', {ones(2, 3, 4)}
        'blasgpu.options', {'accuracy', 'strict', 'memory_limit', 2^30}
        'blasgpu.options', {struct('threads', 1)}
        'blasgpu.capture', {@doubled, v, 2}
        'blasgpu.capture', {@doubled, A, 'outputs', 2}};
    for name = {'info', 'last_kernel', 'last_fallback', 'memory_info', 'synchronize', ...
                'release_workspace'}
        functions(end + 1, :) = {['blasgpu.', name{1}], {}}; %#ok<AGROW>
    end
    for routine = routines_like('(?!pagemtimes|.gemm$).*')
        [~, inputs] = example_call(routine);
        functions(end + 1, :) = {[routine.name, '_cu'], inputs}; %#ok<AGROW>
    end
    for letter = 'sdcz'
        product = {'N', 1, 2, 0.5, ones(5, 4), ones(3, 4), ones(5, 3)};
        functions(end + 1, :) = {[letter, 'gemm_cu'], product}; %#ok<AGROW>
        functions(end + 1, :) = {[letter, 'gemm_cu'], ...
                                 [product, {'bias', ones(1, 3), 'activation', 'none'}]}; %#ok<AGROW>
    end
    entries = cellfun(@(name, inputs) entry(name, str2func(name), inputs), ...
                      functions(:, 1)', functions(:, 2)');

    zeros_of = @(varargin) blasgpu.array.zeros(varargin{:});
    entries = [entries, method_entries(G, v), ...
               entry('zeros', zeros_of, {2, 3, 'single'}), ...
               entry('zeros', zeros_of, {[2, 0, 3], 'like', G}), ...
               entry('captured function', blasgpu.capture(@doubled, G, 2), {G, 3})];
end

function made = entry(name, call, inputs)
    made = struct('name', name, 'call', call, 'inputs', {inputs}, 'is_method', false);
end

function entries = method_entries(G, v)
    binary = {'plus', 'minus', 'times', 'rdivide', 'ldivide', 'mtimes', 'mrdivide', 'mldivide', 'max', ...
              'eq', 'ne', 'lt', 'le', 'gt', 'ge', 'size_equal', 'gather', 'pagemldivide', 'power', ...
              'and', 'or', 'xor', 'mod', 'rem', 'hypot', 'atan2', 'horzcat', 'vertcat', 'complex'};
    with_number = {'size', 'numel', 'triu', 'tril', 'any', 'all', 'sum', 'mean', 'cumsum', 'sort', ...
                   'diag', 'find', 'repmat'};
    special = {'dot', 'norm', 'subsref', 'subsasgn', 'reshape', 'permute', 'cat', 'cast', 'merge'};
    named = @(name, inputs) entry(name, str2func(name), inputs);
    entries = [cellfun(@(name) named(name, {G, G}), binary), ...
               cellfun(@(name) named(name, {G, 2}), with_number), ...
               cellfun(@(name) named(name, {G}), setdiff(array_methods(true), [binary, special])), ...
               named('mtimes', {G, v}), named('mldivide', {G, v}), named('plus', {G, v}), ...
               named('mrdivide', {v', G'}), named('mldivide', {v, G}), named('qr', {G, v, 0}), ...
               named('lu', {G, 'vector'}), named('chol', {G' * G, 'upper'}), ...
               named('dot', {v, v}), named('norm', {v}), named('norm', {G, 'fro'}), ...
               named('reshape', {G, 2, []}), named('permute', {G, [2, 3, 1]}), ...
               named('cat', {3, G, G}), named('cast', {G, 'int8'}), ...
               named('merge', {G > 1, G, 0}), entry('disp', @displayed, {G}), ...
               entry('subsref', @indexed, {G, 1:2:4, ':'}), entry('subsref', @indexed, {G, 4:-1:2}), ...
               entry('subsasgn', @assigned, {G, v, ':', 2}), entry('subsasgn', @assigned, {G, 7, 2:3}), ...
               entry('end', @last_row, {G})];
    [entries.is_method] = deal(true);
end

function text = displayed(G) %#ok<INUSD>
    text = evalc('disp(G)');
end

function part = indexed(G, varargin)
    part = subsref(G, substruct('()', varargin));
end

function G = assigned(G, B, varargin)
    G = subsasgn(G, struct('type', '()', 'subs', {varargin}), B);
end

function row = last_row(G)
    row = G(end, 1:min(end, 3));
end
