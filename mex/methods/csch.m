function Y = csch(X)
    Y = 1 ./ sinh(X);
end
