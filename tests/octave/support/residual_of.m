function R = residual_of(A, X, B)
%RESIDUAL_OF B - A*X, with far less rounding than double precision has.
%   The leading parts have so few bits that their product is exact.

    [A, X, B] = deal(double(A), double(X), double(B));
    [A1, X1] = deal(leading_part(A), leading_part(X));
    R = (B - A1 * X1) - (A1 * (X - X1) + (A - A1) * X);
end

function X = leading_part(X)
    unit = 2^(nextpow2(max([abs(X(:)); realmin()])) - 20);
    X = round(X / unit) * unit;
end
