function Y = deg2rad(X)
    if isfloat(X)
        Y = X * (pi / 180);
    else
        Y = blasgpu.internal.round_trip('deg2rad', X);
    end
end
