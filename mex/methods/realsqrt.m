function Y = realsqrt(X)
    if isreal(X) && ~any(X(:) < 0)
        Y = sqrt(X);
    else
        Y = blasgpu.internal.round_trip('realsqrt', X);
    end
end
