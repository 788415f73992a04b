function values = on_device(values)
%ON_DEVICE The cell VALUES, with each full numeric or logical array on the device.

    for i = 1:numel(values)
        if (isnumeric(values{i}) || islogical(values{i})) && ~issparse(values{i})
            values{i} = blasgpu.internal.to_device(values{i});
        end
    end
end
