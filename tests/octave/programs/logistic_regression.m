function r = logistic_regression(to_device, n)
%LOGISTIC_REGRESSION Weights by Newton's method, their standard errors, and the area under the ROC.
    rand('state', 4); randn('state', 4);
    X = to_device([ones(n, 1), randn(n, 3)]);
    y = to_device(double(rand(n, 1) < 1 ./ (1 + exp(-X * [0.5; -1; 1; 0]))));

    w = zeros(4, 1, 'like', X);
    for iteration = 1:6
        p = 1 ./ (1 + exp(-X * w));
        hessian = X' * diag(p .* (1 - p)) * X + 0.1 * eye(4);
        w = w - hessian \ (X' * (p - y) + 0.1 * w);
    end
    loss = mean(log1p(exp(X * w)) - y .* (X * w));
    [~, order] = sort(p, 'descend');
    hits = cumsum(y(order)) / sum(y);
    alarms = cumsum(~y(order)) / sum(~y);
    area = trapz([0; alarms], [0; hits]);
    spread = cov(X(y == 1, 2:end));

    r = gather([w; sqrt(diag(inv(hessian))); loss; area; median(p); spread(:)]);
end
