function Y = reallog(X)
    if isreal(X) && ~any(X(:) < 0)
        Y = log(X);
    else
        Y = blasgpu.internal.round_trip('reallog', X);
    end
end
