function operators(n, order)
%OPERATORS Plain Octave. Checks each result, and prints a digest of them all.
%   Every value is a small integer, so that products are exact.

    rand('state', 0);
    draw = @(m, k) round(20 * rand(m, k) - 10);
    A = draw(n, n + 1);
    B = draw(n + 1, n + 2);
    Z = complex(A, draw(n, n + 1));
    W = complex(B, draw(n + 1, n + 2));
    assert_product(A, B, A * B, 0);
    assert_product(A', A, A' * A, 0);
    assert_product(A, B, single(A) * single(B), 0);
    assert_product(Z, W, Z * W, 0);
    assert_product(Z', Z, Z' * Z, 0);
    assert_product(Z, W, single(Z) * single(W), 0);
    assert_product(A(1:3, 1:4), B(1:4, 1:5), A(1:3, 1:4) * B(1:4, 1:5), 0);

    A = draw(order, order);
    B = draw(order, 70);
    X = A \ B;
    assert_product(A, X, B, order * eps);
    [Q, R] = qr(A);
    assert(norm(Q * R - A, 1) <= order * eps * norm(A, 1));
    A = A + A' + 20 * order * eye(order);
    Y = A \ B;
    assert_product(A, Y, B, order * eps);
    disp(hash('md5', char(typecast([X(:); Y(:); Q(:)], 'uint8')')));
end

function assert_product(A, B, C, tolerance)
    for i = round(linspace(1, size(C, 1), 12))
        terms = A(i, :).' .* B;
        assert(all(abs(sum(terms, 'extra') - double(C(i, :))) <= tolerance * sum(abs(terms))));
    end
end
