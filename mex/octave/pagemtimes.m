function Z = pagemtimes(varargin)
%PAGEMTIMES Matrix products of the pages of N-D arrays.
%   Z = pagemtimes(X, Y) and pagemtimes(X, transpX, Y, transpY) are pagemtimes_cu.

    Z = pagemtimes_cu(varargin{:});
end
