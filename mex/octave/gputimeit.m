function seconds = gputimeit(operation, outputs)
%GPUTIMEIT The typical time of a function, with the work that it queues on the GPU.
%   T = gputimeit(F) calls F() several times, and returns the median in seconds.
%   T = gputimeit(F, N) asks F for N results.
%
%   See also wait, gpuDevice.

    if ~isa(operation, 'function_handle')
        error('blasgpu:type', 'gputimeit: F must be a function handle');
    end
    if nargin < 2
        outputs = 0;
    end
    time_calls(operation, outputs, 1);  % loads code, and fills the memory pool
    once = time_calls(operation, outputs, 1);
    % Short calls go in batches of about 10 ms, which hide the cost of the wait.
    calls = ceil(0.01 / max(once, 1e-5));
    times = zeros(1, 3 + 4 * (once < 0.1));
    for i = 1:numel(times)
        times(i) = time_calls(operation, outputs, calls);
    end
    seconds = median(times);
end

function seconds = time_calls(operation, outputs, calls)
    results = cell(1, outputs);
    blasgpu.synchronize();
    started = tic();
    for i = 1:calls
        [results{1:outputs}] = operation();
    end
    blasgpu.synchronize();
    seconds = toc(started) / calls;
end
