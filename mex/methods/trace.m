function total = trace(A)
    if ismatrix(A) && size(A, 1) == size(A, 2) && ~isempty(A)
        total = sum(diag(A));
    else
        total = blasgpu.internal.round_trip('trace', A);
    end
end
