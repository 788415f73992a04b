function r = softmax_network(to_device, n)
%SOFTMAX_NETWORK Train two layers with Adam on batches of three classes.
    rand('state', 3); randn('state', 3);
    labels = mod(0:n - 1, 3) + 1;
    centres = 2 * randn(4, 3);
    X = to_device(centres(:, labels) + randn(4, n));
    X = (X - mean(X, 2)) ./ std(X, 0, 2);
    Y = zeros(3, n, 'like', X);
    Y(sub2ind(size(Y), labels, 1:n)) = 1;
    W = {to_device(randn(8, 5) / 2), to_device(randn(3, 9) / 3)};
    first = cellfun(@(w) zeros(size(w), 'like', w), W, 'UniformOutput', false);
    second = first;

    losses = zeros(1, 8, 'like', X);
    for t = 1:numel(losses)
        batch = randperm(n, ceil(n / 2));
        [P, inputs] = predict(W, X(:, batch));
        losses(t) = -mean(log(P(Y(:, batch) == 1)));
        delta = (P - Y(:, batch)) / numel(batch);
        for layer = 2:-1:1
            slope = delta * inputs{layer}';
            delta = (W{layer}' * delta) .* (inputs{layer} > 0);
            delta(end, :) = [];
            first{layer} = 0.9 * first{layer} + 0.1 * slope;
            second{layer} = 0.999 * second{layer} + 0.001 * slope.^2;
            W{layer} = W{layer} - 0.05 * (first{layer} / (1 - 0.9^t)) ./ ...
                       (sqrt(second{layer} / (1 - 0.999^t)) + 1e-3);
        end
    end
    [confidence, guesses] = max(predict(W, X));
    confusion = accumarray([labels(:), guesses(:)], 1, [3, 3]);

    r = gather([losses'; confidence'; confusion(:) / n; mean(guesses == labels)]);
end

function [P, inputs] = predict(W, X)
    bias = ones(1, size(X, 2));
    inputs = {[X; bias]};
    inputs{2} = [max(W{1} * inputs{1}, 0); bias];
    scores = W{2} * inputs{2};
    P = exp(bsxfun(@minus, scores, max(scores, [], 1)));
    P = P ./ repmat(sum(P), size(P, 1), 1);
end
