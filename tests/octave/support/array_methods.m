function names = array_methods(only_commands)
%ARRAY_METHODS The names of all methods of blasgpu.array, hidden ones too, as a sorted row.
%   array_methods(true) gives only those that go straight to the gateway's command of their name.

    source = fileread(fullfile(fileparts(which('sgemm_cu')), '+blasgpu', 'array.m'));
    pattern = '\n {8}function (?:\w+ = )?(\w+)';
    if nargin > 0 && only_commands
        pattern = [pattern, '\(varargin\)\n[^\n]*gateway\(.\1\W'];
    end
    found = regexp(source, pattern, 'tokens');
    names = sort([found{:}]);
end
