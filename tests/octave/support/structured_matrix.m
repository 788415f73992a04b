function [dense, stored] = structured_matrix(routine, n, uplo, diagonal, k)
%STRUCTURED_MATRIX A random matrix for ROUTINE, both in full and as the routine takes it.
%   The routine's name tells the structure and the storage. DIAGONAL is BLAS's diag flag, and K
%   the band width. Each element of STORED that must not be used is NaN.

    [structure, storage] = deal(routine.name(2), routine.name(3));
    used = in_triangle(uplo, n);
    if storage == 'b'
        used = used & abs((1:n)' - (1:n)) <= k;
    end
    beside = routine.draw(n, n) .* (used & ~eye(n));
    switch structure
        case 's'
            dense = beside + beside.' + diag(routine.draw(n, 1));
        case 'h'
            dense = beside + beside' + diag(real(routine.draw(n, 1)));
        case 't'
            % Powers of 2 keep a solve exact.
            pivots = 2.^mod(1:n, 3) .* (1 + routine.is_complex * (1i - 1));
            dense = beside + diag(pivots.^(diagonal == 'N'));
            used = used & ~(eye(n) & diagonal == 'U');
    end

    stored = dense;
    stored(~used) = NaN;
    if storage == 'p'
        stored = stored(in_triangle(uplo, n));
    elseif storage == 'b'
        stored = band_storage(stored, k * (uplo == 'L'), k * (uplo == 'U'));
    end
end
