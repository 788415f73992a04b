function r = heat_stencil(to_device, n)
%HEAT_STENCIL Diffusion on a plate with fixed edges, on a torus, and in a cube.
    x = to_device(linspace(-1, 1, n));
    [X, Y] = meshgrid(x);
    plate = exp(-8 * (X.^2 + Y.^2));
    plate([1, end], :) = 0;
    torus = sin(pi * X) .* cos(pi * Y) + (hypot(X, Y) < 0.5);
    [P, Q, R] = ndgrid(x(1:4:end));
    cube = P .* Q + R.^2;

    inner = 2:n - 1;
    for step = 1:5
        plate(inner, inner) = plate(inner, inner) + 0.2 * ...
            (plate(inner - 1, inner) + plate(inner + 1, inner) + plate(inner, inner - 1) + ...
             plate(inner, inner + 1) - 4 * plate(inner, inner));
        torus = (circshift(torus, 1) + circshift(torus, -1) + circshift(torus, [0, 1]) + ...
                 circshift(torus, -1, 2)) / 4;
        cube(:, :, 2:end - 1) = cube(:, :, 2:end - 1) + 0.2 * diff(cube, 2, 3);
    end
    asymmetry = max(max(abs(plate - flipud(fliplr(plate))))); %#ok<FLUDLR>
    section = squeeze(mean(cube, 2));

    r = gather([plate(:); torus(:); section(:); asymmetry]);
end
