function name = underlyingType(X)
%UNDERLYINGTYPE The class of an array's elements.
%   NAME = underlyingType(X) is class(gather(X)), with no transfer.
%
%   See also isUnderlyingType, gpuArray.

    % A gpuArray has a method of this name.
    name = class(X);
end
