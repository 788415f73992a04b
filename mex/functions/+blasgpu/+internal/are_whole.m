function answer = are_whole(X, least, most)
%ARE_WHOLE Whether X holds only whole floats from LEAST to MOST, and at least one.

    answer = isfloat(X) && isreal(X) && ~isempty(X) && ~issparse(X) && ...
             all(mod(X(:), 1) == 0 & X(:) >= least & X(:) <= most);
end
