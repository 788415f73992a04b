function r = nonnegative_factors(to_device, n)
%NONNEGATIVE_FACTORS Multiplicative updates under the Kullback-Leibler divergence, with gaps.
    rand('state', 6);
    V = rand(n, 3) * rand(3, n + 5);
    V(rand(size(V)) < 0.1) = NaN;
    V = to_device(V);
    known = ~isnan(V);
    V(~known) = 0;
    W = to_device(rand(n, 3));
    H = to_device(rand(3, n + 5));

    divergence = to_device([]);
    for iteration = 1:10
        H = H .* (W' * (V ./ (W * H + eps))) ./ (W' * known);
        W = W .* ((V ./ (W * H + eps)) * H') ./ (known * H');
        scales = sum(W, 1);
        W = W * diag(1 ./ scales);
        H = scales.' .* H;
        fit = W * H;
        terms = V(known) .* log(V(known) ./ fit(known)) - V(known) + fit(known);
        divergence(end + 1) = sum(terms) / nnz(known); %#ok<AGROW>
    end

    r = gather([fit(:); divergence(:)]);
end
