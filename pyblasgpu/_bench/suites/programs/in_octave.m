function in_octave()
%IN_OCTAVE Products, plain or in a gateway. launcher.py describes what it reads and writes.

    rand('state', 0);
    A = [];
    job = fscanf(stdin, '%s', 1);
    while ~isempty(job)
        n = fscanf(stdin, '%d', 1);
        calls = fscanf(stdin, '%d', 1);
        if size(A, 1) ~= n
            A = rand(n) - 0.5;
            B = rand(n) - 0.5;
            C = rand(n) - 0.5;
        end
        at = unique(round(linspace(1, n, 16)));
        if strcmp(job, 'product')
            seconds = time_products(A, B, calls, at);
        else
            seconds = time_gateway(job, A, B, C, at);
        end
        fprintf('seconds: %.9f\n', seconds);
        fflush(stdout);
        job = fscanf(stdin, '%s', 1);
    end
end

function seconds = time_products(A, B, calls, at)
    started = tic();
    for i = 1:calls
        C = A * B;
    end
    seconds = toc(started);
    save_sample(A(at, :), B(:, at), C(at, at));
end

function seconds = time_gateway(name, A, B, C, at)
    % Both were built with mex/bench/stopwatch.c.
    started = tic();
    if strcmp(name, 'classic')
        D = classic_sgemm(A, B, C);
        seconds = toc(started);
        fprintf('inside: %.9f\n', classic_sgemm());
    else
        D = sgemm_cu(0, 0, 1, 1, A, B, C);
        seconds = toc(started);
        fprintf('inside: %.9f\n', blasgpu.internal.gateway());
        fprintf('kernel: %s\n', blasgpu.last_kernel());
    end
    save_sample([A(at, :), eye(numel(at))], [B(:, at); C(at, at)], D(at, at));
end

function save_sample(A, B, C)
    file = fopen('sample', 'w');
    fwrite(file, [size(C, 1); size(C, 2); size(A, 2); A(:); B(:); C(:)], 'double');
    fclose(file);
end
