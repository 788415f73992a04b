function r = monte_carlo(to_device, n)
%MONTE_CARLO Prices of Asian and barrier options on n paths, with a value at risk.
    randn('state', 8);
    steps = 12;
    shocks = to_device(randn(n, steps));
    shocks = cat(1, shocks, -shocks);
    prices = cumprod([ones(2 * n, 1), exp(0.001 + 0.06 * shocks)], 2);

    asian = max(mean(prices, 2) - 1, 0);
    survives = all(prices > 0.85, 2);
    barrier = max(prices(:, end) - 1, 0) .* survives;
    drawdown = max(1 - prices ./ cummax(prices, 2), [], 2);
    returns = sort(sum(diff(log(prices), 1, 2), 2));
    at_risk = -returns(ceil(0.05 * end));
    bins = min(max(floor(10 * prices(:, end)) - 5, 1), 10);
    shares = accumarray(bins, 1, [10, 1]) / numel(bins);
    formula = erfc(-0.03 * sqrt(steps) / sqrt(2)) - 1;

    r = gather([mean(asian); std(asian) / sqrt(2 * n); mean(barrier); var(barrier, 1)
                median(drawdown); at_risk; shares; formula]);
end
