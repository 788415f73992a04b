function checks = indexing_checks()
%INDEXING_CHECKS Reading, assigning and deleting give the host's result or the host's error.
    checks = localfunctions();
end

function X = counting(varargin)
    X = reshape(1:prod([varargin{:}]), varargin{:});
end

function A = part_of(A, varargin)
    A = A(varargin{:});
end

function expect_with_subscripts(action, inputs, subscripts, varargin)
    % With the subscripts on the host, and then on the device.
    places = numel(inputs) + (1:numel(subscripts));
    inputs = [inputs, subscripts];
    expect_as_host(action, inputs, 'on_host', places, varargin{:});
    expect_as_host(action, inputs, 'on_host', find(cellfun(@ischar, inputs)), varargin{:});
end

function check_one_subscript_shapes_the_result()
    subscripts = {':', 1, [1, 1], [3; 1; 2], [2, 4; 1, 1], uint8(4:-2:1), [], zeros(1, 0), ...
                  ones(1, 1, 2), true, false, [true, false, true], logical([0; 1; 1]), ...
                  logical(eye(2)), false(1, 4)};
    for A = {counting(2, 3), 1i * counting(1, 4), int8(counting(4, 1)), counting(1, 1, 4), counting(2, 1, 2) > 2, 5}
        for subscript = subscripts
            expect_with_subscripts(@part_of, A, subscript, 'round_trip', isscalar(A{1}));
        end
    end
end

function check_several_subscripts()
    lists = {{2, 3}, {':', [3, 1, 1]}, {[3, 1, 2], 2:3}, {[1, 1], [2, 4, 1]}, {logical([1, 0, 1]), ':'}, ...
             {[], ':'}, {':', ':'}, {3:-1:1, [1, 2; 4, 2], 1}, {[1, 3, 2], 2:3, [1, 1, 1]}, ...
             {':', 1, 1, [1, 1]}, {logical([0, 1]), logical([1, 1, 0, 1]), ':'}, {2, 7}};
    for A = {counting(3, 4) - 2i, single(counting(3, 4, 2))}
        for list = lists
            expect_with_subscripts(@part_of, A, list{1});
        end
    end
    expect_as_host(@(A) A(end, [2, 1, 2], :, :, :, 1, :, end:-1:1), {counting(2, 2, 1, 3, 1, 2, 1, 2)});
end

function check_bad_subscripts_raise_the_hosts_error()
    for list = {{0}, {7}, {1.5}, {-1, 1}, {NaN}, {Inf}, {3, 1}, {1, 4}, {1, 1, 2}, {[1, 5, 9]}, ...
                {[1, 0, 2]}, {1i}, {true(1, 7)}, {[], 4}}
        expect_with_subscripts(@part_of, {counting(2, 3)}, list{1});
        expect_with_subscripts(@deleted, {counting(2, 3)}, list{1}, 'round_trip', true);
        expect_with_subscripts(@assigned, {counting(2, 3), 0}, list{1}, 'round_trip', isempty(list{1}{1}));
    end
    expect_with_subscripts(@part_of, {1:3}, {logical([1, 0, 1, 0])}, 'round_trip', true);
end

function check_assignment_with_growth()
    lists = {{2}, {':'}, {[4, 1, 1]}, {logical([1, 0, 1])}, {':', 3}, {3, ':'}, {':', ':'}, {':', [3, 1, 2]}, ...
             {[3, 1, 1], [1, 4, 2]}, {':', ':', 2}, {1, ':', [3, 1, 2]}, {logical([0, 1]), ':'}, {[], 4}};
    for A = {[], zeros(0, 3), counting(1, 3), counting(3, 1), counting(2, 3), counting(3, 1, 2)}
        for list = lists
            % Octave's own answer varies from run to run where three subscripts choose nothing.
            if isequal(size(A{1}), [0, 3]) && numel(list{1}) == 3
                continue
            end
            for B = {-1, -counting(1, 3), -counting(3, 3)}
                is_odd = isequal(size(A{1}), [0, 3]) || any(cellfun(@(X) islogical(X) || isempty(X), list{1}));
                expect_with_subscripts(@assigned, [A, B], list{1}, 'round_trip', is_odd);
            end
        end
    end
end

function check_assignment_through_masks()
    A = counting(3, 4);
    for value = {0, NaN, 2i, single(0.1), -counting(7, 1)}
        for on_host = {[], 2}
            expect_as_host(@(A, B) assigned(A, B, A > 5), [{A}, value], 'on_host', on_host{1});
            expect_as_host(@assigned, [{A}, value, {A > 5}], 'on_host', on_host{1});
        end
    end
    expect_with_subscripts(@assigned, {int8(A), 300.5}, {logical([1, 0, 1]), 2:3});
    expect_with_subscripts(@assigned, {A > 4, true}, {':', logical([1, 0, 0, 1])});
    expect_with_subscripts(@assigned, {A, 0}, {logical([1, 0, 1]), 6});
    expect_with_subscripts(@assigned, {A, 0}, {false(3, 4)});
end

function check_the_class_after_an_assignment()
    previous = warning('off', 'all');
    restore = onCleanup(@() warning(previous));
    samples = {[1.5, 300], single([2.5, 1]), [true, false], int8([-3, 1]), uint16([300, 0]), [1i, 2]};
    for A = [samples, {[]}]
        for B = samples
            is_odd = islogical(A{1}) || ~isreal(A{1}) || ~isreal(B{1});
            expect_as_host(@(A, B) assigned(A, B, [3, 1]), [A, B], 'round_trip', is_odd);
            expect_as_host(@(A, B) assigned(A, B(1), 2), [A, B], 'round_trip', is_odd, 'on_host', 2);
        end
    end
end

function check_conjugated_values_go_through_lists()
    for list = {{[3, 1, 2], ':'}, {[3, 1, 2], [2, 3, 1]}}
        expect_with_subscripts(@(A, varargin) assigned(A, A', varargin{:}), {counting(3, 3) + 2i}, list{1});
    end
end

function check_an_array_may_be_its_own_values_and_subscript()
    for action = {@(A) assigned(A, A, 4:-1:1), @(A) assigned(A, A, A), @(A) assigned(A, A', ':', ':')}
        expect_as_host(action{1}, {[2, 4; 3, 1]});
    end
end

function check_what_was_known_is_forgotten_after_an_assignment()
    [x, i] = deal(blasgpu.array(10:10:30), find(blasgpu.array([1, 1, 0])));
    expect_same([nnz(i), gather(x(i))], [2, 10, 20]);
    i(1) = 0;
    expect_same(nnz(i), 1);
    expect_as_host(@(x) x(assigned(find(x), 0, 1)), {1:3});
    U = triu(blasgpu.array([1, 2; 0, 1]));
    expect_same(gather(U \ [5; 2]), [1; 2]);
    U(2, 1) = 4;
    assert(gather(U \ [5; 6]), [1; 2], 1e-15);
end

function check_deletion()
    for subscript = {1, 5, 2:3, 4:-1:3, [1, 3, 5], [4, 1, 4], logical([0, 1, 0, 1, 1]), [], 1:5}
        expect_with_subscripts(@deleted, {counting(1, 5)}, subscript);
        expect_with_subscripts(@deleted, {counting(5, 1) > 2}, subscript);
        expect_with_subscripts(@deleted, {1i * counting(5, 2)}, [subscript, {':'}]);
        expect_with_subscripts(@deleted, {counting(2, 1, 5)}, [{':', ':'}, subscript]);
    end
    for subscript = {[1, 4], [5, 2, 3], logical([0, 1, 0; 1, 0, 1]), false(2, 3)}
        expect_with_subscripts(@deleted, {counting(2, 3)}, subscript);
    end
    for list = {{2}, {logical([1, 0, 0; 1, 0, 0])}, {':', ':', 1}, {':'}, {':', ':'}, {1, 2}, {1:2, 2}}
        expect_with_subscripts(@deleted, {counting(2, 3)}, list{1}, 'round_trip', true);
    end
end
