function values = on_host(values)
%ON_HOST The cell VALUES, with each device array gathered.

    for i = 1:numel(values)
        if isa(values{i}, 'blasgpu.array')
            values{i} = gather(values{i});
        end
    end
end
