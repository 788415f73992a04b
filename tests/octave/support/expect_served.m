function expect_served(name, method)
%EXPECT_SERVED Fail unless the back end under test ran the routine NAME last, by METHOD if given.

    if nargin < 2
        method = '';
    end
    expected = [getenv('BLASGPU_BACKEND'), ' ', name, ' ', method];
    if ~isempty(regexp(name, 'rotm?g$', 'once'))
        expected = ['cpu ', name, ' scalar'];
    end
    actual = blasgpu.last_kernel();
    assert(strncmp(actual, expected, numel(expected)), 'the kernel is "%s", not "%s..."', ...
           actual, expected);
end
