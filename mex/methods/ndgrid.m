function varargout = ndgrid(varargin)
    vectors = varargin;
    if nargin == 1
        vectors = repmat(vectors, 1, max(nargout, 1));
    end
    if nargout > numel(vectors) || ~all(cellfun(@(v) isvector(v) && ~ischar(v), vectors))
        [varargout{1:nargout}] = blasgpu.internal.round_trip('ndgrid', varargin{:});
        return
    end
    extents = [cellfun(@(v) numel(v), vectors), 1];
    varargout = blasgpu.internal.on_device(vectors(1:max(nargout, 1)));
    for i = 1:numel(varargout)
        is_own = (1:numel(extents)) == i;
        varargout{i} = repmat(reshape(varargout{i}, extents.^is_own), extents.^~is_own);
    end
end
