function install(folder)
%INSTALL Compile blasgpu's gateway for this MATLAB, and put it on the path.
%   install makes the folder blasgpu beside this file. It needs only mex, with
%   a C compiler.
%
%   install(FOLDER) makes that folder instead. It holds everything, so it can
%   be moved, and the archive can then be deleted.

    here = fileparts(mfilename('fullpath'));
    if nargin < 1
        folder = fullfile(here, 'blasgpu');
    end
    sources = fullfile(here, 'mex');
    addpath(sources);
    restore = onCleanup(@() rmpath(sources));
    folder = build_blasgpu(folder, 'prefix', fullfile(here, 'core'));
    addpath(folder);
    fprintf(['blasgpu is on the path, and "help blasgpu" lists its functions.\n', ...
             'For later sessions, run savepath, or put this line in startup.m:\n', ...
             '    addpath(''%s'')\n'], strrep(folder, '''', ''''''));
end
