function answer = are_equal(name, matches, values)
%ARE_EQUAL What NAME, isequal or isequaln, says of the cell VALUES. MATCHES compares elements.

    if numel(values) < 2 || ~all(cellfun(@is_full_array, values))
        values = blasgpu.internal.on_host(values);
        answer = feval(name, values{:});
        return
    end
    A = values{1};
    answer = true;
    for i = 2:numel(values)
        B = values{i};
        answer = answer && isequal(size(A), size(B)) && all(matches(A(:), B(:)));
    end
end

function answer = is_full_array(X)
    answer = (isnumeric(X) || islogical(X)) && ~issparse(X);
end
