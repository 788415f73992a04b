function answer = canUseGPU()
%CANUSEGPU Whether a gpuArray lives on a GPU.
%   TF = canUseGPU() is false without a usable NVIDIA GPU, and under the back ends
%   'cpu' and 'opencl'. A gpuArray then still works, in host memory.
%
%   See also gpuDeviceCount, gpuDevice, blasgpu.info.

    facts = blasgpu.info();
    answer = strcmp(facts.backend, 'cuda');
end
