function wait(device)
%WAIT Wait for the work that is queued on a GPU.
%   wait(gpuDevice) is needed only for timing, as before toc.
%
%   See also gpuDevice, gputimeit.

    % A device has a method of this name.
    error('blasgpu:type', 'wait: expected what gpuDevice returns, but got a %s', class(device));
end
