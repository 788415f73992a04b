function in_octave()
%IN_OCTAVE Products and solves in plain Octave. launcher.py describes what it reads and writes.

    rand('state', 0);
    A = [];
    request = fscanf(stdin, '%s', 1);
    while ~isempty(request)
        n = fscanf(stdin, '%d', 1);
        calls = fscanf(stdin, '%d', 1);
        if size(A, 1) ~= n
            A = rand(n) - 0.5;
            B = rand(n) - 0.5;
        end
        fprintf('seconds: %.9f\n', time_job(request, A, B, calls));
        fflush(stdout);
        request = fscanf(stdin, '%s', 1);
    end
end

function seconds = time_job(job, A, B, calls)
    at = unique(round(linspace(1, size(A, 1), 16)));
    b = B(:, 1);
    started = tic();
    if calls == 0
        seconds = 0;
    elseif strcmp(job, 'solve')
        for i = 1:calls
            x = A \ b;
        end
        seconds = toc(started);
        save_sample(A(at, :), x, b(at));
    else
        for i = 1:calls
            C = A * B;
        end
        seconds = toc(started);
        save_sample(A(at, :), B(:, at), C(at, at));
    end
end

function save_sample(A, B, C)
    file = fopen('sample', 'w');
    fwrite(file, [size(C, 1); size(C, 2); size(A, 2); A(:); B(:); C(:)], 'double');
    fclose(file);
end
