function [values, origins, groups] = unique(X, varargin)
    if nargin > 1 || isempty(X) || ~isreal(X)
        results = cell(1, 3);
        [results{1:max(nargout, 1)}] = blasgpu.internal.round_trip('unique', X, varargin{:});
        [values, origins, groups] = results{:};
        return
    end
    [sorted, order] = sort(X(:));
    changes = sorted(2:end, 1) ~= sorted(1:end - 1, 1);
    is_first = [true; changes];
    values = sorted(is_first);
    if isrow(X)
        values = values.';
    end
    if nargout < 2
        return
    end

    % Hosts differ in which of equal elements they name, and in whether they give rows.
    [~, host_origin, host_groups] = unique(zeros(min(size(X), 2)));
    if host_origin == 1
        origins = order(is_first);
    else
        origins = order([changes; true]);
    end
    groups = order;
    groups(order) = cumsum(is_first);
    if isrow(host_groups)
        origins = origins.';
        groups = groups.';
    end
end
