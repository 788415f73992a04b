function Y = pagetranspose(X)
    Y = permute(X, [2, 1, 3:ndims(X)]);
end
