function varargout = options(varargin)
%OPTIONS Read or change the settings.
%   SETTINGS = blasgpu.options() returns the settings as a struct of text.
%
%   PREVIOUS = blasgpu.options(NAME, VALUE, ...) changes the named settings,
%   and returns all of them as they were. If any name or value is bad, none
%   changes.
%
%   blasgpu.options(SETTINGS) takes the names and values from a struct, so
%   blasgpu.options(PREVIOUS) undoes a change.
%
%   Name          Values, the default first
%   backend       'auto', 'cuda', 'opencl', 'cpu'
%   accuracy      'standard', 'strict', 'fast'
%   kernels       'auto', 'portable'
%   memory_limit  'none', a number of bytes, or text such as '256M' or '2G'
%   log           false, true
%   device        'auto', or a GPU's index, counted from 0 as CUDA does
%   threads       'auto', or the most threads that copy arrays for the GPU
%   openblas      'auto', 'bundled' or 'numpy'; 'auto' shares Octave's own
%   opencl_device 'auto', or an OpenCL device's index, counted from 0
%   tuning        'auto', 'none', or the path of a file from "pyblasgpu tune"
%
%   Letter case counts only in a path, and an empty value means the default.
%   Settings start from the environment variables BLASGPU_BACKEND and so on,
%   and last until MATLAB or Octave exits, even through "clear all".
%
%   Example:
%       previous = blasgpu.options('backend', 'cuda', 'accuracy', 'strict');
%       restore = onCleanup(@() blasgpu.options(previous));
%
%   See also blasgpu.info.

    pairs = varargin;
    if nargin == 1 && isstruct(pairs{1}) && isscalar(pairs{1})
        pairs = reshape([fieldnames(pairs{1}), struct2cell(pairs{1})]', 1, []);
    end
    for i = 1:numel(pairs)
        if isa(pairs{i}, 'string') && isscalar(pairs{i})
            pairs{i} = char(pairs{i});
        elseif mod(i, 2) == 0 && ischar(pairs{i - 1})
            pairs{i} = value_as_text(pairs{i - 1}, pairs{i});
        end
    end

    [previous{1:max(nargout, 1)}] = blasgpu.internal.gateway('blasgpu.options', pairs{:});
    % A change that is typed without a semicolon should not print the old settings.
    if nargout > 0 || nargin == 0
        varargout = previous;
    end
end

function text = value_as_text(name, value)
    is_number = (isnumeric(value) || islogical(value)) && ~isobject(value);
    if ischar(value)
        text = value;
    elseif is_number && isempty(value)
        text = '';
    elseif is_number && isscalar(value) && isreal(value)
        % Whole numbers come out as plain digits. The core refuses the rest, and says why.
        text = sprintf('%.20g', full(double(value)));
    else
        error('blasgpu:type', ...
              'blasgpu.options: the value for %s must be text or a real scalar', name);
    end
end
