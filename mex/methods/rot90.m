function X = rot90(X, turns)
    if nargin < 2
        turns = 1;
    end
    if ~isscalar(turns) || ~blasgpu.internal.are_whole(turns, -Inf, Inf)
        X = blasgpu.internal.round_trip('rot90', X, turns);
        return
    end
    for turn = 1:mod(blasgpu.internal.on_host(turns), 4)
        X = permute(flip(X, 2), [2, 1, 3:ndims(X)]);
    end
end
