function Y = cot(X)
    Y = 1 ./ tan(X);
end
