function X = on_host(X)
%ON_HOST X, gathered if it is a device array. A cell has each of its values treated so.

    if isa(X, 'blasgpu.array')
        X = gather(X);
    elseif iscell(X)
        for i = 1:numel(X)
            X{i} = blasgpu.internal.on_host(X{i});
        end
    end
end
