function answer = isequaln(varargin)
    answer = blasgpu.internal.are_equal('isequaln', @(A, B) A == B | (A ~= A & B ~= B), varargin);
end
