function Y = rad2deg(X)
    if isfloat(X)
        Y = X * (180 / pi);
    else
        Y = blasgpu.internal.round_trip('rad2deg', X);
    end
end
