function answer = isdiag(A)
    answer = istriu(A) && istril(A);
end
