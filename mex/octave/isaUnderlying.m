function answer = isaUnderlying(X, name)
%ISAUNDERLYING The older name of isUnderlyingType.
%   TF = isaUnderlying(X, NAME) is isUnderlyingType(X, NAME).

    answer = isUnderlyingType(X, name);
end
