function device = gpuDevice(index)
%GPUDEVICE The device that holds new gpuArrays.
%   D = gpuDevice() describes it, with properties such as Name, ComputeCapability,
%   TotalMemory and AvailableMemory. wait(D) waits for its queued work, and reset(D)
%   gives back the memory that no array uses.
%
%   D = gpuDevice(INDEX) first chooses a GPU, counted from 1. gpuDevice([]) is a reset.
%   Existing arrays stay valid, on the GPU where they are.
%
%   Where canUseGPU is false, the host stands in as device 1, with the name 'CPU'.
%
%   See also gpuDeviceCount, gputimeit, blasgpu.options.

    persistent described described_under
    if nargin == 1 && isnumeric(index) && isempty(index)
        blasgpu.release_workspace();
    elseif nargin == 1
        last = max(gpuDeviceCount(), 1);
        if ~(isnumeric(index) && isscalar(index) && any(index == 1:last))
            error('blasgpu:value', 'gpuDevice: the index must be from 1 to %d', last);
        end
        if canUseGPU()
            blasgpu.options('device', gather(index) - 1);
        end
    end

    % wait(gpuDevice) is often timed, and a new description takes most of a millisecond.
    settings = blasgpu.options();
    choice = [settings.backend, settings.device];
    if ~strcmp(choice, described_under)
        described = parallel.gpu.GPUDevice();
        described_under = choice;
    end
    device = described;
end
