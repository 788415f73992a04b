function checks = level2_checks()
%LEVEL2_CHECKS Each matrix-vector routine, with every flag, against MATLAB's dense operators.
    checks = localfunctions();
end

function widths = widths_for(r, k)
    widths = repmat({k}, 1, r.name(3) == 'b');
end

function expect_matrix_vector(r, leading, stored, dense)
    x = r.draw(size(dense, 2), 1);
    y = r.draw(1, size(dense, 1));
    product = r.alpha * dense * x;
    expect_routine(r, [leading, {r.alpha, r.beta}], {stored, x, y}, product.' + r.beta * y);
    expect_routine(r, [leading, {r.alpha, 0}], {stored, x.', NaN(size(product))}, product);
end

function check_gemv()
    for r = routines_like('.gemv')
        A = r.draw(7, 5);
        for trans = 'NTC'
            expect_matrix_vector(r, {trans}, A, apply_op(trans, A));
        end
    end
end

function check_gbmv()
    for r = routines_like('.gbmv')
        for sizes = [7, 5, 2, 1; 4, 9, 0, 3; 3, 4, 5, 6]'
            [m, n, kl, ku] = deal(sizes(1), sizes(2), sizes(3), sizes(4));
            A = triu(tril(r.draw(m, n), ku), -kl);
            for trans = 'NTC'
                expect_matrix_vector(r, {trans, kl, ku}, band_storage(A, kl, ku), ...
                                     apply_op(trans, A));
            end
        end
    end
end

function check_symmetric_and_hermitian_products()
    for r = routines_like('.(sy|sb|sp|he|hb|hp)mv')
        for uplo = 'UL'
            [A, stored] = structured_matrix(r, 7, uplo, 'N', 2);
            expect_matrix_vector(r, [{uplo}, widths_for(r, 2)], stored, A);
        end
    end
end

function check_triangular_products_and_solves()
    for r = routines_like('.t[rbp][ms]v')
        for flags = ['UULL'; 'NUNU']
            [uplo, diagonal] = deal(flags(1), flags(2));
            [A, stored] = structured_matrix(r, 5, uplo, diagonal, 2);
            for trans = 'NTC'
                x = r.draw(5, 1);
                pair = {x, apply_op(trans, A) * x};
                if r.name(4) == 's'
                    pair = fliplr(pair);
                end
                leading = [{uplo, trans, diagonal}, widths_for(r, 2)];
                expect_routine(r, leading, {stored, pair{1}}, pair{2});
            end
        end
    end
end

function check_ger()
    for r = routines_like('.ger[uc]?')
        [x, y, A] = deal(r.draw(7, 1), r.draw(5, 1), r.draw(7, 5));
        row = y.';
        if r.name(end) == 'c'
            row = y';
        end
        expect_routine(r, {r.alpha}, {x.', y, A}, r.alpha * x * row + A);
    end
end

function expect_update(r, alpha, vectors, update)
    n = size(update, 1);
    for uplo = 'UL'
        [A, stored] = structured_matrix(r, n, uplo);
        stored(isnan(stored)) = 99;
        updated = A + update;
        if r.name(3) == 'p'
            updated = updated(in_triangle(uplo, n));
        else
            updated = with_triangle(stored, uplo, updated);
        end
        expect_routine(r, {uplo, alpha}, [vectors, {stored}], updated);
    end
end

function check_rank_1_updates()
    for r = routines_like('.s[yp]r')
        x = r.draw(6, 1);
        expect_update(r, r.alpha, {x}, r.alpha * (x * x.'));
    end
    for r = routines_like('.h[ep]r')
        x = r.draw(6, 1);
        expect_update(r, -2, {x}, -2 * (x * x'));
    end
end

function check_rank_2_updates()
    for r = routines_like('.(sy|sp|he|hp)r2')
        [x, y] = deal(r.draw(6, 1), r.draw(6, 1));
        half = r.alpha * x * y';
        expect_update(r, r.alpha, {x, y.'}, half + half');
    end
end
