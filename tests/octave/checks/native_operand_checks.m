function checks = native_operand_checks()
%NATIVE_OPERAND_CHECKS Octave's short forms of matrices, which a MEX file gets already expanded.
    checks = localfunctions();
end

function check_diagonal_and_permutation_matrices_spread_no_nan()
    X = [1, 4i, 7; NaN, 5, 8; -3, 6, Inf];
    identity = eye(3);
    for S = {diag([1, 0, 2]), single(identity), identity([2, 3, 1], :)}
        for action = {@mtimes, @mldivide, @(S, X) X * S, @(S, X) X / S, @(S, X) S * X(1:2, :)}
            expect_as_host(action{1}, {S{1}, real(X)}, 'on_host', 1);
        end
    end
    for action = {@mtimes, @mldivide, @(s, D) D / (0 * s)}
        expect_as_host(action{1}, {NaN, eye(2)}, 'on_host', 2);
    end
    expect_as_host(@mtimes, {1i * eye(3), X}, 'on_host', 1);
    expect_as_host(@mtimes, {eye(2, 3), X}, 'on_host', 1, 'round_trip', true);
end
