function Y = flipud(X)
    Y = flip(X, 1);
end
