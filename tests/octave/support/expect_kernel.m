function expect_kernel(path_name, gemm)
%EXPECT_KERNEL Fail unless the back end under test served the last call, on the named path.
%   'tuned' means the tensor cores where there is a split kernel, and any kernel elsewhere. With
%   '' or no argument, any path will do. GEMM is the function whose routine must have run:
%   @sgemm_cu unless given.

    if nargin < 2
        gemm = @sgemm_cu;
    end
    routine = traits_of(gemm);
    if nargin == 0 || (strcmp(path_name, 'tuned') && ~has_split_kernel())
        path_name = '';
    elseif strcmp(path_name, 'tuned')
        tuned = struct('single', 'split-fp16', 'double', 'fp64-mma ');
        path_name = tuned.(routine.precision);
    end
    expect_served(routine.name, path_name);
end
