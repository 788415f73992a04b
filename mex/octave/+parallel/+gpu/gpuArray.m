classdef gpuArray
    %GPUARRAY The old forms, such as gpuArray.linspace(0, 1), that the gateway has no command for.

    methods (Static)

        function X = linspace(varargin)
            X = gpuArray(linspace(varargin{:}));
        end

        function X = logspace(varargin)
            X = gpuArray(logspace(varargin{:}));
        end

        function X = randperm(varargin)
            X = gpuArray(randperm(varargin{:}));
        end

    end

end
