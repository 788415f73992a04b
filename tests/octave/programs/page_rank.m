function r = page_rank(to_device, n)
%PAGE_RANK The ranks of a random graph in which some pages have no links.
    rand('state', 5);
    links = to_device(double(rand(n) < 0.2));
    links(1:n + 1:end) = 0;
    links(:, 3:9:end) = 0;
    degrees = sum(links);
    dangling = degrees == 0;
    links(:, ~dangling) = links(:, ~dangling) ./ degrees(~dangling);
    links(:, dangling) = 1 / n;

    ranks = ones(n, 1, 'like', links) / n;
    for iteration = 1:100
        previous = ranks;
        ranks = 0.85 * links * ranks + 0.15 / n;
        if max(abs(ranks - previous)) < 1e-14 || isequal(ranks, previous)
            break
        end
    end
    [sizes, ~, kind] = unique(degrees);
    by_degree = accumarray(kind(:), ranks);
    [to, from] = find(links > 0.1);

    r = gather([n * ranks; by_degree; sizes' / n; mean(abs(to - from)) / n]);
end
