function Z = pagemtimes(varargin)
    Z = pagemtimes_cu(varargin{:});
end
