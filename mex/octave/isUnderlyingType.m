function answer = isUnderlyingType(X, name)
%ISUNDERLYINGTYPE Whether an array's elements have a class.
%   TF = isUnderlyingType(X, NAME) is isa(gather(X), NAME), with no transfer.
%
%   See also underlyingType.

    if isgpuarray(X)
        X = feval(underlyingType(X), 0);
    end
    answer = isa(X, name);
end
