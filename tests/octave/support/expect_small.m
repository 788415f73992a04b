function expect_small(residual, scale, model)
%EXPECT_SMALL Fail unless RESIDUAL passes LAPACK's test, for a result of the class of MODEL.

    ratio = norm(residual, 1) / (max([size(model), 1]) * scale * double(eps(class(model))));
    assert(all(isfinite(residual(:))) && (ratio < 30 || ~any(residual(:))), ...
           'the scaled residual is %g', ratio);
end
