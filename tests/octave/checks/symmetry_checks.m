function checks = symmetry_checks()
%SYMMETRY_CHECKS The gateway gives the core one address for an array that it is given twice.
    checks = localfunctions();
end

function expect_mirrored(P, A, op)
    kernel = blasgpu.last_kernel();
    assert(~isempty(strfind(kernel, ' symmetric')), 'the kernel is "%s"', kernel);
    if isa(P, 'blasgpu.array')
        P = gather(P);
    end
    for page = 1:size(P, 3)
        X = A(:, :, page);
        assert(isequal(P(:, :, page), op(P(:, :, page))));
        expect_product(P(:, :, page), 1, 0, X, op(X), zeros(size(P, 1)));
    end
end

function check_gemm(gemm)
    A = random_for(gemm, 37, 21);
    for stored = {A, single(A), blasgpu.array(A)}
        X = stored{1};
        expect_mirrored(gemm('N', 'T', 1, 0, X, X), A, @transpose);
        expect_mirrored(gemm('C', 'N', 1, 0, X, X), A', @ctranspose);
    end
    expect_mirrored(gemm('N', 'T', blasgpu.array(1), 0, A, A), A, @transpose);
end

function check_operator(gemm)
    A = random_for(gemm, 37, 21);
    G = blasgpu.array(A);
    expect_mirrored(G * G', A, @ctranspose);
    expect_mirrored(G.' * G, A.', @transpose);
    expect_mirrored(pagemtimes_cu(G, G'), A, @ctranspose);
end

function check_pages(gemm)
    A = random_for(gemm, 7, 5, 6);
    for stored = {A, blasgpu.array(A), conj(blasgpu.array(conj(A)))}
        X = stored{1};
        expect_mirrored(pagemtimes_cu(X, 'none', X, 'ctranspose'), A, @ctranspose);
    end
end

function check_arrays_that_differ_only_at_the_end(gemm)
    A = random_for(gemm, 9, 5);
    B = A;
    B(end) = B(end) + 1;
    expect_product(gemm('N', 'C', 1, 0, A, B), 1, 0, A, B', zeros(9));
end

function check_empty_arrays_are_not_taken_for_one(gemm)
    product = gemm('T', 'N', blasgpu.array(1), 0, zeros(0, 3), zeros(0, 5));
    expect_same(gathered(product), zeros(3, 5));
end
