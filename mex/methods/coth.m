function Y = coth(X)
    Y = 1 ./ tanh(X);
end
