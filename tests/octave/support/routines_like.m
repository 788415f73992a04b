function routines = routines_like(pattern)
%ROUTINES_LIKE The built _cu functions whose BLAS name matches a regular expression, as structs.
%   draw(m, n) gives small whole numbers, complex if the routine is. Their sums of products are
%   exact in double precision, which makes MATLAB's dense operators an exact oracle.

    persistent names
    if isempty(names)
        listing = what(fileparts(which('sgemm_cu')));
        names = strrep(listing.m(:)', '_cu.m', '');
        names = names(cellfun(@isempty, regexp(names, '^(.*mldivide|lu|chol|qr|inv)$', 'once')));
    end
    found = names(~cellfun(@isempty, regexp(names, ['^(', pattern, ')$'], 'once')));
    assert(~isempty(found), 'no function matches %s', pattern);
    routines = cellfun(@describe, found);
end

function routine = describe(name)
    is_complex = ~isempty(regexp(name, '^(i?[cz]|(sc|dz)(nrm2|asum))', 'once'));
    unit = 1i * is_complex;
    precisions = {'double', 'single'};
    routine = struct('name', name, 'call', str2func([name, '_cu']), 'is_complex', is_complex, ...
                     'precision', precisions{1 + ~isempty(regexp(name, '^i?[sc]', 'once'))}, ...
                     'alpha', 2 - unit, 'beta', -0.5 + 3 * unit, ...
                     'draw', @(m, n) whole(m, n) + unit * whole(m, n));
end

function X = whole(m, n)
    X = floor(7 * rand(m, n)) - 3;
end
