function name = classUnderlying(X)
%CLASSUNDERLYING The older name of underlyingType.
%   NAME = classUnderlying(X) is underlyingType(X).

    name = underlyingType(X);
end
