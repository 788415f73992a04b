function answer = istriu(A)
    answer = ismatrix(A) && nnz(tril(A, -1)) == 0;
end
