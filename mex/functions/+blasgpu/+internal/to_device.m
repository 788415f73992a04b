function X = to_device(X)
%TO_DEVICE X as a device array, of its own type even if that is integer or logical.

    if ~isa(X, 'blasgpu.array')
        X = blasgpu.internal.gateway('gpuArray', X);
    end
end
