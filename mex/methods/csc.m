function Y = csc(X)
    Y = 1 ./ sin(X);
end
