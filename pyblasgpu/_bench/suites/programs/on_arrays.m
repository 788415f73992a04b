function on_arrays()
%ON_ARRAYS Whole programs, and a loop of sums. launcher.py describes what it reads and writes.
%   A job is NAME,PLACE,CLASS, where PLACE is "host" or "device". The sample is the whole result.

    warning('off', 'blasgpu:roundTrip');
    job = fscanf(stdin, '%s', 1);
    while ~isempty(job)
        words = strsplit(job, ',');
        [name, place, precision] = words{:};
        n = fscanf(stdin, '%d', 1);
        calls = fscanf(stdin, '%d', 1);
        convert = @(X) cast(X, precision);
        if strcmp(place, 'device')
            convert = @(X) gpuArray(cast(X, precision));
        end
        if strcmp(name, 'plus')
            [seconds, result] = time_sums(convert(1:n), convert(n:-1:1) / 2, calls);
        else
            [seconds, result] = time_program(name, convert, n);
        end
        file = fopen('sample', 'w');
        fwrite(file, gather(result), 'double');
        fclose(file);
        fprintf('seconds: %.9f\n', seconds);
        fflush(stdout);
        job = fscanf(stdin, '%s', 1);
    end
end

function [seconds, z] = time_sums(x, y, calls)
    blasgpu.synchronize();
    started = tic();
    for i = 1:calls
        z = x + y;
    end
    blasgpu.synchronize();
    seconds = toc(started) / calls;
end

function [seconds, result] = time_program(name, convert, n)
    % A program has made its data once it has placed this many arrays.
    data_arrays = struct('gp_regression', 3, 'kmeans_lloyd', 1, 'randomized_svd', 2, ...
                         'sinkhorn_transport', 3);
    watch = containers.Map({'arrays_to_come'}, {data_arrays.(name)}, 'UniformValues', false);
    result = feval(name, @(X) placed(X, convert, watch), n);
    seconds = toc(watch('started'));
end

function X = placed(X, convert, watch)
    % Or the time would include the freeing of the host's copy.
    watch('kept') = X;
    X = convert(X);
    watch('arrays_to_come') = watch('arrays_to_come') - 1;
    if watch('arrays_to_come') == 0
        blasgpu.synchronize();
        watch('started') = tic();
    end
end
