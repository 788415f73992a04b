function C = with_triangle(C, uplo, values)
%WITH_TRIANGLE C with its 'U' or 'L' triangle taken from the matrix VALUES.

    mask = in_triangle(uplo, size(C, 1));
    C(mask) = values(mask);
end
