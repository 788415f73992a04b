function Y = pagectranspose(X)
%PAGECTRANSPOSE The conjugate transpose of each page of an N-D array.
%   Y = pagectranspose(X) has the pages X(:, :, i)'.

    Y = conj(pagetranspose(X));
end
