function answer = istril(A)
    answer = ismatrix(A) && nnz(triu(A, 1)) == 0;
end
