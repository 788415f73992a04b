function C = cov(X, varargin)
    % MATLAB and Octave 7 mean different things by two arrays, so the host gets that form.
    is_sample = isempty(varargin) || isequal(varargin, {0});
    if ~(is_sample || isequal(varargin, {1})) || ~blasgpu.internal.has_floats(X) || ...
       ~ismatrix(X) || isscalar(X)
        C = blasgpu.internal.round_trip('cov', X, varargin{:});
        return
    end
    if isrow(X)
        X = X(:);
    end
    deviations = X - mean(X, 1);
    C = deviations' * deviations / (size(X, 1) - is_sample);
end
