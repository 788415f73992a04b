function varargout = svd(A, varargin)
    % QR on the device leaves the host only a small triangle. LAPACK starts such a matrix so too.
    [m, n] = size(A);
    is_long = blasgpu.internal.has_floats(A) && ismatrix(A) && max(m, n) >= 2 * min(m, n);
    if is_long && nargout < 2 && nargin == 1
        packed = qr(upright(A, m < n), 0);
        R = triu(packed(1:min(m, n), :));
    elseif is_long && nargout >= 2 && is_economy(m < n, varargin)
        [Q, R] = qr(upright(A, m < n), 0);
    else
        is_long = false;
    end
    % The host also gets an A that is not finite, or so large that its R is not.
    if ~is_long || ~all(isfinite(R(:)))
        [varargout{1:nargout}] = blasgpu.internal.round_trip('svd', A, varargin{:});
        return
    end

    [varargout{1:nargout}] = blasgpu.internal.round_trip('svd', upright(R, m < n), varargin{:});
    if nargout >= 2 && m > n
        varargout{1} = Q * varargout{1};
    elseif nargout == 3
        varargout{3} = Q * varargout{3};
    end
end

function A = upright(A, is_wide)
    if is_wide
        A = A';
    end
end

function answer = is_economy(is_wide, options)
    % Hosts differ on svd(A, 0) for a wide A, so ask with a tiny one.
    options = blasgpu.internal.on_host(options);
    [U, ~, V] = svd(upright([1; 0], is_wide), options{:});
    answer = numel(U) + numel(V) == 3;
end
