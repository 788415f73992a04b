function Y = pagetranspose(X)
%PAGETRANSPOSE Transpose each page of an N-D array.
%   Y = pagetranspose(X) has the pages X(:, :, i).'.

    Y = permute(X, [2, 1, 3:ndims(X)]);
end
