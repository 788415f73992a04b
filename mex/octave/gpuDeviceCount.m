function [count, indices] = gpuDeviceCount(which)
%GPUDEVICECOUNT The number of GPUs that can hold a gpuArray.
%   N = gpuDeviceCount() is 0 wherever canUseGPU is false. 'available' and
%   'supported' mean the same, and gpuDeviceCount('all') counts all that CUDA lists.
%
%   [N, INDICES] = gpuDeviceCount(...) also gives their indices, from 1.
%
%   See also canUseGPU, gpuDevice.

    if nargin == 0
        which = 'available';
    end
    if ~any(strcmp(which, {'all', 'available', 'supported'}))
        error('blasgpu:value', 'gpuDeviceCount: give ''all'', ''available'' or ''supported''');
    end
    facts = blasgpu.info();
    count = numel(facts.devices) * (strcmp(which, 'all') || canUseGPU());
    indices = 1:count;
end
