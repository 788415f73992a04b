function part = slice(X, dim, index)
%SLICE X(:, ..., INDEX, ..., :), with INDEX at dimension DIM.

    subscripts(1:ndims(X)) = {':'};
    subscripts{dim} = index;
    part = X(subscripts{:});
end
