function points = linspace(varargin)
    % Only the ends come to the host, whose rounding of the points is then kept.
    values = blasgpu.internal.on_host(varargin);
    points = blasgpu.internal.to_device(linspace(values{:}));
end
