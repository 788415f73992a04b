classdef (Sealed) array
    %ARRAY An array that stays on the GPU between operations.
    %   G = blasgpu.array(A) copies the full array A to the GPU, and gather(G)
    %   brings it back. A may be single or double, and real or complex. Logical
    %   and integer arrays become double. Without a GPU, G lives in host memory,
    %   so that the same script runs anywhere.
    %
    %   G is a value: nothing that is done to a copy changes it. Its memory is
    %   freed with the last copy. Operators, indexing, reductions, solves and
    %   most elementary functions give what they give for host arrays, but
    %   their results stay on the GPU. Any operand may be a host array. Every
    %   _cu function takes such arrays too, and methods(G) lists the rest.
    %
    %   Operations are queued, and the host waits only when it needs a value.
    %   A function with no kernel goes through the host, and warns of it once.
    %
    %   blasgpu.array.zeros(m, n) and zeros(m, n, 'like', G) make an array on
    %   the GPU, and so do ones, eye, rand, randn, randi, NaN, Inf, true and
    %   false. In Octave, G is a gpuArray.
    %
    %   Example:
    %       A = blasgpu.array(randn(2000));
    %       x = blasgpu.array(randn(2000, 1));
    %       for i = 1:100
    %           x = A' * (A * x);
    %           x = x / norm(x);
    %       end
    %       largest_singular_value = gather(norm(A * x))
    %
    %   See also blasgpu.capture, blasgpu.memory_info, blasgpu.synchronize,
    %   dgemm_cu, mldivide_cu.

    % The gateway can read only a public property.
    properties (Hidden, Transient, SetAccess = private)
        handle
    end

    % All copies share this onCleanup, so the last of them releases the handle.
    properties (Transient, Access = private)
        owner
    end

    methods

        function self = array(varargin)
            % The gateway wraps a result by calling array([], handle).
            if nargin == 2 && isa(varargin{2}, 'uint64')
                made = varargin{2};
            else
                made = blasgpu.internal.gateway('blasgpu.array', varargin{:});
            end
            self.owner = onCleanup(@() blasgpu.internal.gateway(made));
            self.handle = made;
        end

        function varargout = gather(varargin)
            check_output_count('gather', nargout, nargin);
            varargout = cellfun(@on_host, varargin, 'UniformOutput', false);
        end

        function disp(A)
            fields = {'complex ', ''};
            extents = sprintf(' x %d', size(A));
            fprintf('  %s %s%s blasgpu.array\n', extents(4:end), fields{1 + isreal(A)}, ...
                    underlyingType(A));
            if ~isempty(A) && numel(A) <= 1000
                disp(gather(A));
            end
        end

    end

    methods

        % The build adds the instance methods here.

    end

    methods (Static)

        % The build adds the static methods here.

    end

    methods (Hidden)

        % The build adds the like methods here.

    end

    % MATLAB calls these for save and load, so that a file holds the values.
    methods (Hidden)

        function saved = saveobj(A)
            saved = struct('values', gather(A));
        end

    end

    methods (Hidden, Static)

        function A = loadobj(saved)
            A = saved;
            if isstruct(saved)
                A = blasgpu.internal.gateway('gpuArray', saved.values);
            end
        end

    end

    % Questions
    methods

        function varargout = size(A, varargin)
            extents = blasgpu.internal.gateway('size', A);
            if nargin > 1
                wanted = dimensions_in(varargin);
                check_output_count('size', nargout, max(numel(wanted), 1));
                extents(end + 1) = 1;
                extents = extents(min(wanted, end));
            elseif nargout > 1
                extents(end + 1:nargout) = 1;
                extents = [extents(1:nargout - 1), prod(extents(nargout:end))];
            end
            if nargout > 1
                varargout = num2cell(extents);
            else
                varargout = {extents};
            end
        end

        function answer = numel(A, varargin)
            % With subscripts, the host asks how many values indexing gives.
            answer = 1;
            if nargin == 1
                answer = prod(size(A)); %#ok<PSIZE>
            end
        end

        function answer = ndims(A)
            answer = numel(size(A));
        end

        function answer = length(A)
            answer = max(size(A)) * ~isempty(A);
        end

        function answer = isempty(A)
            answer = any(size(A) == 0);
        end

        function answer = isscalar(A)
            answer = all(size(A) == 1);
        end

        function answer = ismatrix(A)
            answer = ndims(A) == 2;
        end

        function answer = isvector(A)
            answer = isrow(A) || iscolumn(A);
        end

        function answer = isrow(A)
            answer = ismatrix(A) && size(A, 1) == 1;
        end

        function answer = iscolumn(A)
            answer = ismatrix(A) && size(A, 2) == 1;
        end

        function answer = issquare(A)
            answer = ismatrix(A) && size(A, 1) == size(A, 2);
        end

        function answer = size_equal(varargin)
            sizes = cellfun(@(X) size(X), varargin, 'UniformOutput', false);
            answer = isequal(sizes{1}, sizes{:});
        end

        function answer = iscomplex(A)
            answer = ~isreal(A);
        end

        function answer = isnumeric(A)
            answer = ~islogical(A);
        end

        function answer = islogical(A)
            answer = strcmp(underlyingType(A), 'logical');
        end

        function answer = isfloat(A)
            answer = any(strcmp(underlyingType(A), {'double', 'single'}));
        end

        function answer = isinteger(A)
            answer = isnumeric(A) && ~isfloat(A);
        end

    end

    % Indexing
    methods

        function A = subsref(A, levels)
            for i = 1:numel(levels)
                chosen = subscripts_of(levels(i));
                A = blasgpu.internal.gateway('subsref', A, chosen{:});
            end
        end

        function A = subsasgn(A, levels, B)
            chosen = subscripts_of(levels);
            % A class cannot tell the [] of a deletion from any other empty matrix.
            if isa(B, 'double') && isequal(size(B), [0, 0])
                A = blasgpu.internal.gateway('subsdelete', A, chosen{:});
            else
                A = blasgpu.internal.gateway('subsasgn', A, B, chosen{:});
            end
        end

        function last = end(A, position, count)
            extents = [size(A), ones(1, count)];
            last = extents(position);
            if position == count
                last = prod(extents(position:end));
            end
        end

        function index = subsindex(A)
            index = gather(A);
            if islogical(index)
                index = find(index);
            end
            index = double(index) - 1;
        end

        function range = colon(varargin)
            % A host array, since a loop cannot run over an object.
            ends = cellfun(@on_host, varargin, 'UniformOutput', false);
            range = colon(ends{:});
        end

        function count = numArgumentsFromSubscript(~, ~, ~)
            count = 1;
        end

    end

end

function X = on_host(X)
    if isa(X, 'blasgpu.array')
        X = blasgpu.internal.gateway('gather', X);
    end
end

function check_output_count(name, count, most)
    if count > most
        error('blasgpu:outputCount', '%s: too many outputs (%d); it returns %d', name, count, most);
    end
end

function wanted = dimensions_in(given)
    wanted = zeros(1, 0);
    for i = 1:numel(given)
        part = on_host(given{i});
        if ~(isnumeric(part) && isreal(part) && all(part(:) >= 1 & mod(part(:), 1) == 0))
            error('blasgpu:value', 'size: a dimension must be a whole number from 1');
        end
        wanted = [wanted, full(double(part(:)'))]; %#ok<AGROW>
    end
end

function chosen = subscripts_of(level)
    if ~isscalar(level) || ~strcmp(level.type, '()')
        error('blasgpu:notSupported', 'A blasgpu.array takes only subscripts in parentheses.');
    end
    chosen = level.subs;
end
