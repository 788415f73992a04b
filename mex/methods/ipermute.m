function X = ipermute(X, order)
    order = blasgpu.internal.on_host(order);
    [sorted, inverse] = sort(order(:));
    if isequal(sorted', 1:numel(order))
        X = permute(X, inverse');
    else
        X = blasgpu.internal.round_trip('ipermute', X, order);
    end
end
