function checks = growth_checks()
%GROWTH_CHECKS Assignment makes a blasgpu.array where there was nothing, and grows one.
    checks = localfunctions();
end

function made = histories(x)
    % Each starts from no variable, no field or an empty one, which Octave treats in different ways.
    [s.emptied, c] = deal([], cell(1, 2));
    for k = 1:3
        x = 2 * x;
        h(k) = norm(x); %#ok<AGROW>
        s.r(k) = x(1);
        s.emptied(k + 1) = x(2);
        t(2).inner.r(k, 1) = x(1); %#ok<AGROW>
        c{2}(k) = x(1);
        d{3}(:, k) = x; %#ok<AGROW>
        by_columns(:, k) = x; %#ok<AGROW>
        by_rows(k, :) = x; %#ok<AGROW>
    end
    h(end + 1) = 7;
    [pair(1), pair(2)] = deal(x(2), x(1));
    made = {h, s.r, s.emptied, t(2).inner.r, c{2}, d{3}, by_columns, by_rows, pair};
end

function check_a_history_grows_from_nothing()
    h(1) = norm(blasgpu.array([3; 4]));
    expect_same(gathered(h(1)), 5);
    [actual, expected] = deal(histories(blasgpu.array([3; 4])), histories([3; 4]));
    for i = 1:numel(expected)
        assert(isa(actual{i}, 'blasgpu.array') && isequal(size(actual{i}), size(expected{i})));
        assert(norm(gather(actual{i}) - expected{i}) < 1e-13, 'history %d differs', i);
    end
end

function check_a_new_array_takes_the_type_of_its_values(gemm)
    x = whole_numbers(gemm, 3, 1);
    h(:, 2) = blasgpu.array(x')';
    expect_same(gathered(h), [0 * x, x]);
    h = h';
    h(3, 4) = x(1);
    expect_same(gathered(h), [0, 0, 0, 0; x', 0; 0, 0, 0, x(1)]);
end
