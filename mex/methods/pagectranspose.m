function Y = pagectranspose(X)
    Y = conj(pagetranspose(X));
end
