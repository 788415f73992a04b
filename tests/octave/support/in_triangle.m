function mask = in_triangle(uplo, n)
%IN_TRIANGLE Which elements of an n x n matrix are in its 'U' or 'L' triangle.

    mask = triu(true(n));
    if uplo == 'L'
        mask = mask';
    end
end
