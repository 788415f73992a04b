function varargout = info(varargin)
%INFO The version, the devices, and the back end in use.
%   S = blasgpu.info() returns a struct with these fields:
%
%   version      The library's version.
%   backend      What would serve a large call: 'cuda', 'opencl', 'cpu' or 'none'.
%   cpu_library  OpenBLAS's description, or why it cannot be loaded.
%   gpu_problem  Why CUDA has no usable GPU. Empty if it has one.
%   devices      A struct array with one element for each CUDA GPU: name,
%                memory_bytes, capability ([major minor]), multiprocessors.
%   opencl_problem  Why the opencl back end cannot run. Empty if it can.
%   opencl_devices  A struct array with one element for each OpenCL device:
%                name, platform, kind, memory_bytes, has_double.
%   settings     The current settings, as from blasgpu.options().
%   tuning       The file from "pyblasgpu tune": its path, is_in_use, and the
%                problem for which it is ignored, if any.
%
%   See also blasgpu.options, blasgpu.last_kernel.

    [varargout{1:nargout}] = blasgpu.internal.gateway('blasgpu.info', varargin{:});
end
