function folder = build_blasgpu(out, varargin)
%BUILD_BLASGPU Build the _cu functions and the blasgpu package, without pip.
%   build_blasgpu(OUT) builds the core library from this checkout with CMake,
%   compiles the gateway for the MATLAB or Octave that is running, and puts
%   both in the folder OUT. Then addpath(OUT) is all that is left to do. This
%   needs cmake, nvcc, python3 (with no packages) and the system's OpenBLAS,
%   and takes some minutes.
%
%   build_blasgpu(OUT, 'prefix', P) uses the core that is installed under P,
%   as P/lib/libblasgpu.so.1, P/include/blasgpu.h and P/share/blasgpu. This
%   needs only a C compiler, and for Octave a C++ compiler.
%
%   build_blasgpu(..., 'value', 'classdef') gives Octave the MEX file and the
%   class that MATLAB gets, in place of the default, a 'native' gpuArray.
%
%   build_blasgpu(..., 'complex', MODE) compiles a MEX file for the interface
%   that keeps real and imaginary parts 'interleaved' or 'separate'. The
%   default, 'auto', takes the first, which is faster, wherever it can.
%
%   FOLDER = build_blasgpu(...) returns the absolute path of OUT.
%
%   OUT can be moved afterwards. Building into it again replaces only the
%   files of the earlier build.
%
%   Example:
%       addpath(build_blasgpu('~/blasgpu-mex'));
%       C = sgemm_cu(0, 0, 1, 0, rand(3000), rand(3000));

    if nargin < 1
        error('blasgpu:argumentCount', 'build_blasgpu: OUT, the folder to build into, is needed');
    end
    out = absolute_path(as_text(out, 'OUT'));
    settings = parse_settings(varargin);
    if ~isunix() || ismac()
        error('blasgpu:build', 'build_blasgpu: blasgpu runs on Linux only');
    end

    here = fileparts(mfilename('fullpath'));
    [host, compiler] = find_compiler();
    if isempty(settings.prefix)
        scratch = tempname();
        remove_scratch = onCleanup(@() run_in_sh(shell_command({'rm', '-rf', scratch})));
        prefix = build_core(fullfile(fileparts(here), 'cuda_src'), scratch);
    else
        prefix = absolute_path(settings.prefix);
    end

    script = fullfile(here, 'build_gateway.sh');
    if strcmp(host, 'matlab')
        settings.value = 'classdef';
    end
    command = shell_command({'sh', script, host, settings.value, compiler, ...
                             settings.complex, prefix, out});
    [status, output] = run_in_sh([command, ' 2>&1']);
    if status ~= 0
        error('blasgpu:build', 'build_blasgpu: %s', strtrim(output));
    end

    if nargout > 0
        folder = out;
    else
        fprintf('Built. To use it:\n    addpath(''%s'')\n', strrep(out, '''', ''''''));
    end
end

function settings = parse_settings(pairs)
    settings = struct('prefix', '', 'value', 'native', 'complex', 'auto');
    if mod(numel(pairs), 2) ~= 0
        error('blasgpu:argumentCount', 'build_blasgpu: each name after OUT needs a value');
    end
    for i = 1:2:numel(pairs)
        name = lower(as_text(pairs{i}, 'a name'));
        if ~isfield(settings, name)
            error('blasgpu:value', ...
                  'build_blasgpu: unknown name ''%s''; the names are prefix, value and complex', ...
                  name);
        end
        settings.(name) = as_text(pairs{i + 1}, name);
    end
    % Checked here too, because the script runs only after the core's long build.
    if ~any(strcmp(settings.value, {'native', 'classdef'}))
        error('blasgpu:value', 'build_blasgpu: value must be ''native'' or ''classdef''');
    end
    if ~any(strcmp(settings.complex, {'auto', 'interleaved', 'separate'}))
        error('blasgpu:value', ...
              'build_blasgpu: complex must be ''auto'', ''interleaved'' or ''separate''');
    end
end

function text = as_text(value, name)
    text = value;
    if isa(value, 'string')
        text = char(value);
    end
    if ~ischar(text) || ~isrow(text) || isempty(text)
        error('blasgpu:type', 'build_blasgpu: %s must be text, and not empty', name);
    end
end

function location = absolute_path(location)
    if strcmp(location, '~') || strncmp(location, '~/', 2)
        location = [getenv('HOME'), location(2:end)];
    elseif location(1) ~= '/'
        location = fullfile(pwd(), location);
    end
end

function [host, compiler] = find_compiler()
    % Not from PATH: a gateway loads only into the version that it was built for.
    if exist('OCTAVE_VERSION', 'builtin')
        host = 'octave';
        compiler = fullfile(matlabroot(), 'bin', 'mkoctfile');
        remedy = 'install Octave''s development files (octave-dev on Debian and Ubuntu)';
    else
        host = 'matlab';
        compiler = fullfile(matlabroot(), 'bin', 'mex');
        remedy = 'repair the MATLAB installation';
    end
    if ~exist(compiler, 'file')
        error('blasgpu:build', 'build_blasgpu: %s is missing; %s', compiler, remedy);
    end
end

function prefix = build_core(source, scratch)
    remedy = 'give an installed core as ''prefix''';
    if ~exist(fullfile(source, 'CMakeLists.txt'), 'file')
        error('blasgpu:build', 'build_blasgpu: there is no source at %s; %s', source, remedy);
    end
    [status, ~] = run_in_sh('command -v cmake');
    if status ~= 0
        error('blasgpu:build', 'build_blasgpu: cmake is not on PATH; install it, or %s', remedy);
    end

    build = fullfile(scratch, 'build');
    prefix = fullfile(scratch, 'prefix');
    run_cmake('configure', {'-S', source, '-B', build, '-DCMAKE_INSTALL_LIBDIR=lib'});
    run_cmake('build', {'--build', build, '--parallel', '4'});
    run_cmake('install', {'--install', build, '--prefix', prefix});
end

function run_cmake(step, words)
    command = shell_command([{'cmake'}, words]);
    if ~exist('OCTAVE_VERSION', 'builtin')
        % MATLAB puts its own, older libstdc++ on this path, which the system's tools cannot use.
        command = ['env -u LD_LIBRARY_PATH ', command];
    end
    if run_in_sh(command) ~= 0
        error('blasgpu:build', ['build_blasgpu: CMake could not %s the core, ', ...
                                'which needs nvcc, python3 and OpenBLAS; its output is above'], ...
              step);
    end
end

function varargout = run_in_sh(command)
    % MATLAB's system runs the user's own shell, and csh and fish quote and redirect in other ways.
    % So the command goes in the environment, and that shell sees only a line that all read alike.
    setenv('BUILD_BLASGPU_COMMAND', command);
    forget = onCleanup(@() setenv('BUILD_BLASGPU_COMMAND', ''));
    [varargout{1:max(nargout, 1)}] = system('/bin/sh -c ''eval "$BUILD_BLASGPU_COMMAND"''');
end

function command = shell_command(words)
    quoted = cellfun(@(word) ['''', strrep(word, '''', '''\'''''), ''''], words, ...
                     'UniformOutput', false);
    command = strjoin(quoted, ' ');
end
