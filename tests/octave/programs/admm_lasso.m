function r = admm_lasso(to_device, n)
%ADMM_LASSO A sparse solution of an underdetermined system, with the history of its objective.
    randn('state', 2);
    A = to_device(randn(n, 2 * n));
    A = bsxfun(@rdivide, A, vecnorm(A));
    truth = zeros(2 * n, 1);
    truth(1:7:end) = 2;
    b = A * truth + 0.01 * randn(n, 1);
    lambda = 0.1 * norm(A' * b, Inf);
    rho = 1;

    U = chol(A' * A + rho * eye(2 * n));
    z = zeros(2 * n, 1, 'like', A);
    u = z;
    for k = 1:15
        x = U \ (U' \ (A' * b + rho * (z - u)));
        z = sign(x + u) .* max(abs(x + u) - lambda / rho, 0);
        u = u + x - z;
        history.objective(k) = sum((A * z - b).^2) / 2 + lambda * norm(z, 1);
        if norm(x - z) < 1e-9 * max(norm(x), norm(z))
            break
        end
    end
    support = find(abs(z) > 0.5);
    refitted = A(:, support) \ b;

    r = gather([z; refitted; history.objective' / n]);
end
