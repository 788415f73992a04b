function dim = working_dimension(X, given)
%WORKING_DIMENSION The dimension that the cell GIVEN names, or the first of X that is not 1.
%   It is empty if GIVEN holds anything but one dimension of X.

    if isempty(given)
        dim = find([size(X) ~= 1, true], 1);
        if dim > ndims(X)
            dim = 1;
        end
    elseif isscalar(given) && isscalar(given{1}) && ...
           blasgpu.internal.are_whole(given{1}, 1, ndims(X))
        dim = double(blasgpu.internal.on_host(given{1}));
    else
        dim = [];
    end
end
