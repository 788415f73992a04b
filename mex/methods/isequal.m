function answer = isequal(varargin)
    answer = blasgpu.internal.are_equal('isequal', @(A, B) A == B, varargin);
end
