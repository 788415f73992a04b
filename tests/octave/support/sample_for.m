function X = sample_for(gemm, varargin)
%SAMPLE_FOR Like random_for, but in the precision of the function GEMM too.

    routine = traits_of(gemm);
    X = cast(random_for(gemm, varargin{:}), routine.precision);
end
