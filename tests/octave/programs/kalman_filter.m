function r = kalman_filter(to_device, n)
%KALMAN_FILTER Filter and smooth a linear system of n states, and give its log likelihood.
    randn('state', 1);
    m = ceil(n / 4);
    steps = 6;
    F = to_device(0.9 * eye(n) + 0.05 * diag(ones(n - 1, 1), 1));
    H = to_device(randn(m, n) / sqrt(n));
    Z = to_device(randn(m, steps));
    Q = 0.01 * eye(n);
    R = diag(0.1 + (1:m) / m);

    x = zeros(n, 1, 'like', F);
    P = to_device(eye(n));
    covariances = zeros(n, n, steps, 'like', F);
    states = [];
    likelihood = 0;
    for t = 1:steps
        x = F * x;
        P = F * P * F' + Q;
        innovation = Z(:, t) - H * x;
        S = H * P * H' + R;
        K = P * H' / S;
        x = x + K * innovation;
        P = (eye(n) - K * H) * P;
        P = (P + P') / 2;
        likelihood = likelihood - (log(det(S)) + innovation' * inv(S) * innovation) / 2;
        states = [states, x]; %#ok<AGROW>
        covariances(:, :, t) = P;
    end
    for t = steps - 1:-1:1
        P = covariances(:, :, t);
        G = P * F' / (F * P * F' + Q);
        states(:, t) = states(:, t) + G * (states(:, t + 1) - F * states(:, t));
    end
    forecast = F^5 * x;

    r = gather([states(:); forecast; trace(P) / n; likelihood / n]);
end
