function P = mpower(A, k)
    if isscalar(A) && isscalar(k)
        P = A.^k;
        return
    end
    if ~(blasgpu.internal.has_floats(A) && ismatrix(A) && size(A, 1) == size(A, 2) && ...
         isscalar(k) && isa(blasgpu.internal.on_host(k), 'double') && ...
         blasgpu.internal.are_whole(k, -2^30, 2^30))
        P = blasgpu.internal.round_trip('mpower', A, k);
        return
    end
    A = blasgpu.internal.to_device(A);
    k = blasgpu.internal.on_host(k);
    if k == 0
        P = blasgpu.internal.to_device(eye(size(A), underlyingType(A)));
    elseif k < 0
        P = by_squaring(inv(A), -k);
    else
        P = by_squaring(A, k);
    end
end

function P = by_squaring(A, k)
    P = A;
    if k > 1
        P = by_squaring(A * A, floor(k / 2));
        if mod(k, 2) == 1
            P = P * A;
        end
    end
end
