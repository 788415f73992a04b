function Y = fliplr(X)
    Y = flip(X, 2);
end
