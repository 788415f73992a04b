function X = apply_op(trans, X)
%APPLY_OP BLAS's op(X) for the letter TRANS.

    if any(trans == 'TC')
        X = X.';
    end
    if any(trans == 'CR')
        X = conj(X);
    end
end
