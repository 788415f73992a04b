function answer = has_floats(X)
%HAS_FLOATS Whether X is a full array of single or double values that is not empty.

    answer = isfloat(X) && ~isempty(X) && ~issparse(X);
end
