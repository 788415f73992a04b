function G = stale_array()
%STALE_ARRAY A device array that has lost its memory, because a captured function put it aside.

    aside = containers.Map();
    blasgpu.capture(@(X) put_aside(aside, X + 1), 1);
    held = aside('held');
    G = held{1};
end

function X = put_aside(aside, X)
    aside('held') = {X}; %#ok<NASGU>
end
