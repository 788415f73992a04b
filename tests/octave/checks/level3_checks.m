function checks = level3_checks()
%LEVEL3_CHECKS Each matrix routine, with every flag, against MATLAB's dense operators.
    checks = localfunctions();
end

function X = before_op(trans, X)
    X = apply_op(trans, X);    % each op is its own inverse
end

function expect_triangle(r, leading, beta, factors, product)
    % LEADING starts with uplo, and ends with alpha.
    n = size(product, 1);
    uplo = leading{1};
    C = r.draw(n, n);
    if r.name(2) == 'h'
        C = C - 1i * diag(imag(diag(C)));
    end
    expect_routine(r, [leading, {beta}], [factors, {C}], ...
                   with_triangle(C, uplo, product + beta * C));
    expect_routine(r, [leading, {0}], [factors, {with_triangle(C, uplo, NaN(n))}], ...
                   with_triangle(C, uplo, product));
    expect_routine(r, [leading, {0}], factors, with_triangle(zeros(n), uplo, product));
end

function product = on_side(side, A, B)
    if side == 'L'
        product = A * B;
    else
        product = B * A;
    end
end

function check_gemm()
    for r = routines_like('.gemm')
        [A, B, C] = deal(r.draw(3, 7), r.draw(5, 3), r.draw(7, 5));
        expect_routine(r, {'C', 'T', r.alpha, r.beta}, {A, B, C}, r.alpha * A' * B.' + r.beta * C);
    end
end

function check_gemmtr()
    for r = routines_like('.gemmtr')
        [A, B] = deal(r.draw(6, 4), r.draw(4, 6));
        for flags = ['ULULULULU'; 'NNNTTTCCC'; 'NTCNTCNTC']
            factors = {before_op(flags(2), A), before_op(flags(3), B)};
            expect_triangle(r, [num2cell(flags'), {r.alpha}], r.beta, factors, r.alpha * A * B);
        end
    end
end

function check_symm_and_hemm()
    for r = routines_like('.(sy|he)mm')
        [B, C] = deal(r.draw(7, 4), r.draw(7, 4));
        for flags = ['LLRR'; 'ULUL']
            [side, uplo] = deal(flags(1), flags(2));
            [A, stored] = structured_matrix(r, size(B, 1 + (side == 'R')), uplo);
            product = r.alpha * on_side(side, A, B);
            expect_routine(r, {side, uplo, r.alpha, r.beta}, {stored, B, C}, product + r.beta * C);
            expect_routine(r, {side, uplo, r.alpha, 0}, {stored, B, NaN(7, 4)}, product);
            expect_routine(r, {side, uplo, r.alpha, 0}, {stored, B}, product);
        end
    end
end

function check_rank_k_updates()
    for r = routines_like('.(sy|he)r2?k')
        [A, B] = deal(r.draw(6, 4), r.draw(6, 4));
        [mirror, alpha, beta] = deal('T', r.alpha, r.beta);
        if r.name(2) == 'h'
            [mirror, beta] = deal('C', real(beta));
        end
        if r.name(5) == '2'
            half = alpha * A * apply_op(mirror, B);
            [factors, product] = deal({A, B}, half + apply_op(mirror, half));
        else
            alpha = (alpha + apply_op(mirror, alpha)) / 2;    % real for herk
            [factors, product] = deal({A}, alpha * A * apply_op(mirror, A));
        end
        for flags = ['UULL'; 'N', mirror, 'N', mirror]
            stored = cellfun(@(X) before_op(flags(2), X), factors, 'UniformOutput', false);
            expect_triangle(r, {flags(1), flags(2), alpha}, beta, stored, product);
        end
    end
end

function check_trmm_and_trsm()
    for r = routines_like('.tr[ms]m')
        for flags = ['LLLLRRRR'; 'UULLUULL'; 'NUNUNUNU']
            [side, uplo, diagonal] = deal(flags(1), flags(2), flags(3));
            X = r.draw(5, 3);
            [A, stored] = structured_matrix(r, size(X, 1 + (side == 'R')), uplo, diagonal);
            for trans = 'NTC'
                pair = {X, on_side(side, apply_op(trans, A), X)};
                if r.name(4) == 's'
                    pair = fliplr(pair);
                end
                expect_routine(r, {side, uplo, trans, diagonal, r.alpha}, {stored, pair{1}}, ...
                               r.alpha * pair{2});
            end
        end
    end
end

function check_omatcopy()
    for r = routines_like('.omatcopy')
        A = r.draw(7, 4);
        for trans = 'NTCR'
            B = r.alpha * apply_op(trans, A);
            expect_routine(r, {trans, r.alpha}, {A}, B);
            expect_routine(r, {trans, r.alpha}, {A, NaN(size(B))}, B);
        end
    end
end

function check_sizes_that_cross_tiles()
    for r = routines_like('[sz]symm')
        [A, stored] = structured_matrix(r, 261, 'L');
        B = r.draw(140, 261);
        expect_routine(r, {'R', 'L', r.alpha, 0}, {stored, B}, r.alpha * B * A);
    end
    for r = routines_like('[cd]syrk')
        A = r.draw(261, 70);
        expect_triangle(r, {'U', 'N', r.alpha}, r.beta, {A}, r.alpha * (A * A.'));
    end
end

function check_known_faults()
    for r = routines_like('.syrk')
        expect_routine(r, {'L', 'N', 1, 0}, {[1; 2], -ones(2)}, [1, -1; 2, 4]);
        expect_routine(r, {'L', 'N', 1, 2}, {zeros(2, 0), 5 * ones(2)}, [10, 5; 10, 10]);
        expect_routine(r, {'L', 'N', 0, 2}, {NaN(2), 5 * ones(2)}, [10, 5; 10, 10]);
    end
    for r = routines_like('.trsm')
        expect_routine(r, {'L', 'L', 'N', 'N', 1}, {[2, NaN; 1, 4], [2; 9]}, [1; 2]);
    end
end
