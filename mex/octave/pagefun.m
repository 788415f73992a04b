function varargout = pagefun(operation, varargin)
%PAGEFUN Apply a function to each page of N-D arrays.
%   Y = pagefun(F, A, B, ...) has the pages F(A(:, :, i), B(:, :, i), ...). From the
%   third dimension on, a size of 1 expands. @mtimes, @mldivide, @mrdivide, @inv,
%   @transpose and @ctranspose run as one batch, and any other F once for each page.
%
%   See also pagemtimes, pagemldivide.

    batched = struct('mtimes', @pagemtimes, 'mldivide', @pagemldivide, ...
                     'mrdivide', @divide_from_right, 'inv', @inverses, ...
                     'transpose', @pagetranspose, 'ctranspose', @pagectranspose);
    if isfield(batched, func2str(operation))
        varargout = {feval(batched.(func2str(operation)), varargin{:})};
    else
        varargout = page_by_page(operation, varargin, max(nargout, 1));
    end
end

function X = divide_from_right(B, A)
    X = pagetranspose(pagemldivide(pagetranspose(A), pagetranspose(B)));
end

function X = inverses(A)
    if size(A, 1) ~= size(A, 2)
        error('blasgpu:shape', 'pagefun: only square pages have inverses');
    end
    X = pagemldivide(A, eye(size(A, 1)));
end

function results = page_by_page(operation, operands, count)
    % Each operand's page numbers expand as its pages do.
    numbers = cellfun(@page_numbers, operands, 'UniformOutput', false);
    blank = 0;
    for i = 1:numel(numbers)
        blank = blank .* numbers{i};
    end
    if isempty(blank)
        error('blasgpu:shape', 'pagefun: there are no pages');
    end
    numbers = cellfun(@(own) own + blank, numbers, 'UniformOutput', false);

    pages = cell(numel(blank), count);
    for i = 1:numel(blank)
        given = cellfun(@(X, own) X(:, :, own(i)), operands, numbers, 'UniformOutput', false);
        [pages{i, :}] = operation(given{:});
    end
    extents = size(blank);
    results = cell(1, count);
    for j = 1:count
        results{j} = reshape(cat(3, pages{:, j}), [size(pages{1, j}), extents(3:end)]);
    end
end

function numbers = page_numbers(X)
    extents = size(X);
    numbers = reshape(1:prod(extents(3:end)), [1, 1, extents(3:end)]);
end
