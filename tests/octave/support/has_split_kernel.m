function answer = has_split_kernel()
%HAS_SPLIT_KERNEL Whether the back end under test is Hopper, and does not act as a GeForce.

    library = blasgpu.info();
    answer = strcmp(getenv('BLASGPU_BACKEND'), 'cuda') && ...
             isequal(library.devices(1).capability, [9, 0]) && ...
             ~strcmp(getenv('BLASGPU_KERNELS'), 'sm86');
end
