function checks = level1_checks()
%LEVEL1_CHECKS Each vector routine against MATLAB's operators. x is a row, and y a column.
    checks = localfunctions();
end

function [x, y] = vectors(r)
    x = r.draw(1, 37);
    y = r.draw(37, 1);
end

function expect_close(r, actual, expected)
    limit = 16 * double(eps(r.precision)) * norm(expected(:), Inf);
    assert(all(abs(actual(:) - expected(:)) <= limit), '%s gives %s, not %s', ...
           r.name, mat2str(actual), mat2str(expected));
end

function H = modified_rotation(param)
    forms = {eye(2), reshape(param(2:5), 2, 2), [1, param(4); param(3), 1], ...
             [param(2), 1; -1, param(5)]};
    H = forms{param(1) + 3};
end

function check_copy_and_swap()
    for r = routines_like('.copy')
        [x, y] = vectors(r);
        expect_routine(r, {}, {x}, x);
        expect_routine(r, {}, {y, []}, y);
        expect_routine(r, {}, {x, NaN(size(y))}, x.');
    end
    for r = routines_like('.swap')
        [x, y] = vectors(r);
        expect_routine(r, {}, {x, y}, y.', x.');
        expect_routine(r, {}, {x, y}, y.');
    end
end

function check_scal()
    for r = routines_like('.scal')
        x = vectors(r);
        expect_routine(r, {r.alpha}, {x}, r.alpha * x);
    end
    for r = routines_like('csscal|zdscal')
        [~, y] = vectors(r);
        expect_routine(r, {-1.5}, {y}, -1.5 * y);
    end
end

function check_axpy_and_axpby()
    for r = routines_like('.axpy')
        [x, y] = vectors(r);
        expect_routine(r, {r.alpha}, {x, y}, r.alpha * x.' + y);
    end
    for r = routines_like('.axpby')
        [x, y] = vectors(r);
        expect_routine(r, {r.alpha, r.beta}, {x, y}, r.alpha * x.' + r.beta * y);
        expect_routine(r, {r.alpha, 0}, {x, NaN(size(y))}, r.alpha * x.');
        expect_routine(r, {r.alpha, 0}, {x}, r.alpha * x);
    end
end

function check_dot()
    for r = routines_like('[sd]dot|dsdot|.dotu')
        [x, y] = vectors(r);
        expect_routine(r, {}, {x, y}, x * y);
    end
    for r = routines_like('.dotc')
        [x, y] = vectors(r);
        expect_routine(r, {}, {x, y}, conj(x) * y);
    end
    for r = routines_like('sdsdot')
        [x, y] = vectors(r);
        expect_routine(r, {0.25}, {x, y}, 0.25 + x * y);
    end
end

function check_mixed_dots_round_their_inputs_but_not_their_sums()
    expect_same(dsdot_cu([2^30, 1, pi], [1, 1, 0]), 2^30 + 1);
    expect_same(dsdot_cu(pi, 1), double(single(pi)));
    expect_same(sdsdot_cu(1, [2^30, 1, -2^30], [1, 1, 1]), 2);
    expect_served('sdsdot');
end

function check_nrm2_and_asum()
    for r = routines_like('..?nrm2')
        x = vectors(r);
        expect_routine(r, {}, {x}, sqrt(real(x * x')));
    end
    for r = routines_like('..?asum')
        x = vectors(r);
        expect_routine(r, {}, {x}, sum(abs(real(x)) + abs(imag(x))));
    end
end

function check_iamax_is_a_double_that_counts_from_one()
    for r = routines_like('i.amax')
        x = vectors(r);
        [~, first] = max(abs(real(x)) + abs(imag(x)));
        expect_same(r.call(x), first);
        expect_same(r.call(single([8, -7, 9, 5, 9, 8, 7, 7])), 3);
        expect_same(r.call([x, -7]), numel(x) + 1);
        expect_same(r.call(0), 1);
        expect_served(r.name);
        expect_same(r.call([]), 0);
    end
end

function check_rot_and_rotm()
    for r = routines_like('..?rot')
        [x, y] = vectors(r);
        expect_routine(r, {0.5, -2}, {x, y}, 0.5 * x - 2 * y.', 0.5 * y + 2 * x.');
    end
    for r = routines_like('.rotm')
        [x, y] = vectors(r);
        for flag = -2:1
            param = [flag, 2, 3, 5, 7];
            pairs = modified_rotation(param) * [x; y'];
            expect_routine(r, {}, {x, y, param}, pairs(1, :), pairs(2, :)');
        end
    end
end

function check_rotg()
    for r = routines_like('[sd]rotg')
        expect_routine(r, {}, {4, -3}, 0.8, -0.6, 5, -0.6);
        expect_routine(r, {}, {3, 4}, 0.6, 0.8, 5, 1 / 0.6);
    end
    for r = routines_like('[cz]rotg')
        expect_routine(r, {}, {3i, 4}, 0.6, 0.8i, 5i);
        expect_routine(r, {}, {3, 4i}, 0.6, -0.8i);
    end
end

function check_rotmg()
    for r = routines_like('.rotmg')
        expect_routine(r, {}, {1, 1, 2, 1}, [0; 0; -0.5; 0.5; 0], 0.8, 0.8, 2.5);
        expect_routine(r, {}, {1, 1, 2, 0}, [-2; 0; 0; 0; 0]);
        % These scale factors are so large that it must rescale.
        [param, d1, ~, x1] = r.call(1.6e9, 8e8, 8, 7);
        expect_close(r, modified_rotation(param) * [8; 7], [x1; 0]);
        expect_close(r, d1 * x1^2, 1.6e9 * 8^2 + 8e8 * 7^2);
    end
end

function check_known_faults()
    for r = routines_like('[sd]scal')
        expect_same(r.call(0, [NaN, Inf, 1]), [NaN, NaN, 0]);
        expect_served(r.name);
    end
    for r = routines_like('..?nrm2')
        expect_routine(r, {}, {[3, 4] * 2^70}, 5 * 2^70);
        expect_routine(r, {}, {[3, 4] * 2^-90}, 5 * 2^-90);
        expect_same(r.call([-Inf, Inf]), Inf);
    end
end
