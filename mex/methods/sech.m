function Y = sech(X)
    Y = 1 ./ cosh(X);
end
