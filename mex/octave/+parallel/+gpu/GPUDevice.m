classdef GPUDevice
    %GPUDEVICE What gpuDevice returns.

    properties (SetAccess = private)
        Name = 'CPU'
        Index = 1
        ComputeCapability = '0.0'
        MultiprocessorCount = 0
        TotalMemory
        SupportsDouble = true
        DeviceSupported = false
        DeviceAvailable = false
        DeviceSelected = true
        % Every GPU that blasgpu runs on has these limits.
        MaxThreadsPerBlock = 1024
        MaxShmemPerBlock = 49152
        MaxThreadBlockSize = [1024, 1024, 64]
        MaxGridSize = [2147483647, 65535, 65535]
        SIMDWidth = 32
    end

    properties (Dependent)
        AvailableMemory
        FreeMemory
    end

    methods

        function self = GPUDevice()
            facts = blasgpu.info();
            if strcmp(facts.backend, 'cuda')
                self.Index = max(str2double(facts.settings.device), 0) + 1;  % 'auto' gives NaN
                gpu = facts.devices(self.Index);
                self.Name = gpu.name;
                self.ComputeCapability = sprintf('%d.%d', gpu.capability);
                self.MultiprocessorCount = gpu.multiprocessors;
                self.TotalMemory = gpu.memory_bytes;
                self.DeviceSupported = true;
                self.DeviceAvailable = true;
            else
                kilobytes = regexp(fileread('/proc/meminfo'), '\d+', 'match', 'once');
                self.TotalMemory = 1024 * str2double(kilobytes);
            end
        end

        function bytes = get.AvailableMemory(~)
            held = blasgpu.memory_info();
            bytes = held.free_bytes + max(held.pool_bytes - held.allocated_bytes, 0);
        end

        function bytes = get.FreeMemory(self)
            bytes = self.AvailableMemory;
        end

        function disp(self)
            for name = properties(self)'
                fprintf('%21s: %s\n', name{1}, num2str(self.(name{1})));
            end
        end

        function wait(~)
            blasgpu.synchronize();
        end

        function reset(~)
            blasgpu.release_workspace();
        end

    end

    methods (Static)

        function answer = isAvailable(index)
            answer = canUseGPU() && (nargin == 0 || any(index == 1:gpuDeviceCount()));
        end

        function total = count()
            total = gpuDeviceCount();
        end

        function device = current()
            device = gpuDevice();
        end

    end

end
