function band = band_storage(A, kl, ku)
%BAND_STORAGE The band of A as BLAS stores it, with NaN in the corners.

    band = NaN(kl + ku + 1, size(A, 2));
    for j = 1:size(A, 2)
        i = max(1, j - ku):min(size(A, 1), j + kl);
        band(ku + 1 + i - j, j) = A(i, j);
    end
end
