function Y = sec(X)
    Y = 1 ./ cos(X);
end
