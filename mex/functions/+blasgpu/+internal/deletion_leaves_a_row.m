function answer = deletion_leaves_a_row()
%DELETION_LEAVES_A_ROW Whether the host makes a row of a matrix that loses scattered elements.

    A = ones(2, 3);
    A([2, 3, 5]) = [];
    answer = isrow(A);
end
