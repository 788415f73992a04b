function total = trace(A)
    if blasgpu.internal.has_floats(A) && ismatrix(A) && size(A, 1) == size(A, 2)
        total = sum(diag(A));
    else
        total = blasgpu.internal.round_trip('trace', A);
    end
end
