function checks = element_checks()
%ELEMENT_CHECKS Casts and operators give the host's values and classes, in every type of element.
    checks = localfunctions();
end

function samples = in_classes(X, varargin)
    samples = cellfun(@(name) cast(X, name), varargin, 'UniformOutput', false);
end

function names = all_classes()
    names = {'double', 'single', 'logical', 'int8', 'uint8', 'int16', 'uint16', 'int32', ...
             'uint32', 'int64', 'uint64'};
end

function check_casts_round_and_saturate()
    names = all_classes();
    for X = in_classes([-2^70, -300, -2.5, -0.4, 0; 0.5, 127.5, 7e4, 2^40, Inf], names{:})
        for name = names
            is_wide = @(name) any(strcmp(name, {'int64', 'uint64'}));
            expect_as_host(str2func(name{1}), X, 'round_trip', is_wide(name{1}) && is_wide(class(X{1})));
        end
    end
    for action = {@logical, @int8, @single, @(X) cast(X, 'uint8'), @(X) cast(X, 'cell')}
        expect_as_host(action{1}, {[NaN, 1]});
        expect_as_host(action{1}, {[1i, 0]});
    end
    large = intmax('int64') - 1;
    expect_as_host(@(X) [X, large], {large});
end

function check_parts_of_numbers()
    for X = [in_classes([-2, 0; 1, 3], 'single', 'logical', 'int8'), {[1i, 2; -3, 4 - 1i]}]
        for action = {@real, @imag, @conj, @uplus, @ctranspose, @(X) complex(sum(abs(X)), true)}
            expect_as_host(action{1}, X);
        end
    end
    expect_as_host(@complex, {[1, Inf; 3, 4], single([NaN, 6; 7, 8])});
    expect_as_host(@complex, {[1, 2], [1; 2]});
    G = cast(blasgpu.array([1, 2]), 'like', blasgpu.array(single(1i)));
    assert(~isreal(G) && strcmp(underlyingType(G), 'single'));
    expect_same(cast(G, 'like', 1), [1, 2]);
end

function check_exact_functions_of_one_array()
    actions = {@uminus, @abs, @sign, @floor, @ceil, @fix, @round, @isnan, @isinf, @isfinite, @not};
    X = [-128, -2.5, -0.5, 0; 0.49999999999999994, 1.5, 200, Inf];
    samples = [in_classes(X, 'double', 'single', 'logical', 'int8', 'uint16'), ...
               {int64([-5, 0]), [NaN, 1], zeros(0, 3), [3 + 4i, 0; -2.5i, 1]}];
    for action = actions
        for sample = samples
            expect_as_host(action{1}, sample, 'ulps', 2 * ~isreal(sample{1}));
        end
    end
end

function check_elementary_functions()
    actions = {@exp, @expm1, @sin, @cos, @tan, @atan, @sinh, @cosh, @tanh, @asinh, ...
               @sqrt, @log, @log2, @log10, @log1p, @asin, @acos, @atanh, @(X) acosh(X + 1)};
    X = [0.1, 0.25; 0.7, 0.9];
    for action = actions
        for sample = {X, single(X), X - 0.3i, [0, NaN], [false, true]}
            expect_as_host(action{1}, sample, 'ulps', 8);
        end
    end
    expect_as_host(@angle, {[1, -2; 3i, 1 - 1i]}, 'ulps', 4);
    expect_as_host(@(X) erf(X) + 2 * erfc(X), {X - 0.5}, 'ulps', 8);
    expect_as_host(@erf, {1i}, 'round_trip', true);
    expect_as_host(@log2, {[8, 10]}, 'outputs', 2, 'round_trip', true);
end

function check_real_inputs_with_complex_answers()
    for action = {@sqrt, @log, @log2, @log10, @log1p, @(X) X.^0.5, @(X) X.^(1 / 3)}
        expect_as_host(action{1}, {[-8, 4; 0.5, -2]}, 'ulps', 8);
        expect_as_host(action{1}, {single(-2)}, 'ulps', 8);
        expect_as_host(action{1}, {[-8, NaN, -Inf]}, 'round_trip', true);
    end
    for action = {@asin, @acos, @acosh, @atanh, @(X) (-2).^X, @(X) X.^X}
        expect_as_host(action{1}, {[-1.5, 0.5, 3]}, 'round_trip', true);
    end
end

function X = with_element(X, value)
    X(1) = value;
end

function check_what_is_known_of_signs_is_never_wrong()
    % Each has a negative element, although it is made from arrays that have none.
    makers = {@(X) abs(X) - 2, @(X) -2 * abs(X), @(X) abs(X) / -2, @(X) X .* X', @(X) X.^3, ...
              @(X) min(abs(X), -1), @(X) max(abs(X) * NaN, X), @(X) 1 ./ max(-0 * abs(X), -0), ...
              @(X) with_element(abs(X), -1), @(X) sum(abs(X)) - 9, @(X) [abs(X), X], ...
              @(X) log(abs(X) / 2), @(X) real(sqrt(X) * 1i)};
    for make = makers
        expect_as_host(@(X) sqrt(make{1}(X)), {[1, -2; 3, 4]}, 'ulps', 8, 'round_trip', true);
    end
end

function check_arithmetic_in_each_pair_of_classes()
    lefts = in_classes([-100, 7; 0, 101], 'double', 'single', 'logical', 'int8', 'uint32');
    rights = in_classes([2.5, 0], 'double', 'single', 'logical', 'int8', 'uint32');
    for action = {@plus, @minus, @times, @rdivide, @ldivide, @lt, @ge, @eq}
        for A = lefts
            for B = rights
                expect_as_host(action{1}, [A, B]);
            end
            expect_as_host(action{1}, [A, {0.1}], 'on_host', 2);
        end
    end
    for action = {@max, @min, @mod, @rem, @(A, B) abs(A).^abs(B)}
        for pair = [1, 1, 2, 4, 4, 5, 1; 1, 2, 1, 1, 4, 2, 5]
            expect_as_host(action{1}, {lefts{pair(1)}, rights{pair(2)}}, 'ulps', 4);
        end
    end
    expect_as_host(@max, {[true, false], [false; true]});
    expect_as_host(@max, {int8([-5, 1]), NaN}, 'on_host', 2);
    expect_as_host(@(A, B) hypot(A, B) + atan2(A, B), {single([3, -1]), [4; 0]}, 'ulps', 8);
end

function check_doubles_become_single_before_the_work()
    for on_host = {[], 1, 2}
        expect_as_host(@minus, {single([1, 2]), [1, 2] + 1e-10}, 'on_host', on_host{1});
        expect_as_host(@eq, {single([0.1, 0.2]), 0.1}, 'on_host', on_host{1});
        expect_as_host(@eq, {single([2^24, 1]), int32(2^24 + 1)}, 'on_host', on_host{1});
    end
end

function check_integers_of_64_bits_stay_exact()
    small = int64([-5, 2^40]);
    large = [intmax('int64') - 1, int64(2^53) + 1, intmin('int64')];
    for action = {@(X) X + 1, @(X) X .* X(1), @(X) X - X, @abs, @(X) X == double(X)}
        expect_as_host(action{1}, {small});
        expect_as_host(action{1}, {large}, 'round_trip', true);
    end
    for action = {@(X) X > 0.5, @(X) X == large(2), @(X) mod(X, 10), @(X) max(X, large(2)), @sort}
        expect_as_host(action{1}, {large});
    end
    for action = {@(X) X * 0.3, @(X) X / 3, @(X) X.^2, @(X) X < uint64(X)}
        expect_as_host(action{1}, {[small, large]}, 'round_trip', true);
    end
end

function check_powers()
    for exponent = {0, 1, 2, 3, -1, -2, 0.5, 1.7, single(2), true, 1i}
        for X = {[0.3, 2; 5, 1], single([4, 0.5]), [1 + 2i, -3], [true, true]}
            expect_as_host(@power, [X, exponent], 'on_host', 2, 'ulps', 16);
        end
    end
    expect_as_host(@power, {[-2, 0, NaN, -Inf], [3; -2; 0]}, 'ulps', 4);
    expect_as_host(@power, {-1, 0:5}, 'on_host', 1);
    expect_as_host(@power, {int8([2, -1, 0]), int8(-1)}, 'round_trip', true);
end

function check_logic_and_its_nan()
    for action = {@and, @or, @xor}
        for B = {[true; false], single([0; 2]), 1e-60, 1i, NaN, [1, NaN, 1], [1, 1]}
            expect_as_host(action{1}, [{[0, -1, 2]}, B]);
            expect_as_host(action{1}, [{single([0, 1, 1])}, B], 'on_host', 2);
        end
    end
    expect_as_host(@merge, {[true, false; false, true], [1, NaN; 3, 4], 7i});
    expect_as_host(@merge, {[true, false], [1, 2, 3], 7});
end

function check_complex_numbers_are_ordered_by_the_host()
    Z = [3i, -4; 1, 1 + 1i];
    expect_as_host(@(Z) Z == Z.' & Z ~= 1, {Z});
    for action = {@(Z) Z < 2, @max, @(Z) min(Z, 2), @sort, @cummax, @(Z) mod(Z, 2)}
        expect_as_host(action{1}, {Z}, 'round_trip', true);
    end
end

function check_products_and_solves_take_logicals_and_integers()
    [L, I] = deal(logical([1, 0; 1, 1]), int8([1, -2; 3, 100]));
    expect_as_host(@mtimes, {L, single([1.5; 2])});
    expect_as_host(@(L) L' * L + L \ [1; 2], {L});
    expect_as_host(@(I) 1.5 * I / 2, {I});
    expect_as_host(@mtimes, {I, [0.5; 2]}, 'round_trip', true);
    expect_as_host(@(L, I) dgemm_cu(0, 1, I(2), 1, L, I, I, 'bias', L(:, 1)), {L, I});
    expect_as_host(@(L, I) dgemv_cu('N', I(2), 0, I, L(:, 1)), {L, I});
    expect_as_host(@pagemtimes_cu, {L, I});
end
