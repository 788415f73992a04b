function C = bsxfun(operation, A, B)
    % Any other function could tell whole arrays from the columns that the host gives it.
    expanding = {'plus', 'minus', 'times', 'rdivide', 'ldivide', 'power', 'max', 'min', 'rem', ...
                 'mod', 'atan2', 'hypot', 'eq', 'ne', 'lt', 'le', 'gt', 'ge', 'and', 'or', 'xor'};
    name = operation;
    if isa(operation, 'function_handle')
        name = strrep(func2str(operation), '@', '');
    end
    if any(strcmp(name, expanding))
        C = feval(operation, A, B);
    else
        C = blasgpu.internal.round_trip('bsxfun', operation, A, B);
    end
end
