// Outputs that have no pages yet.
#include <unistd.h>

#include "support/product.hpp"

using simulated::paging;

namespace {

Product into_untouched(int64_t side, int offset) {
    const Operand d(side, side, {Where::kUntouched, BLASGPU_TYPE_F64, false, 1, 0, 1, offset});
    Product product(Operand(side, 2), Operand(2, side), Operand(0, 0), d);
    product.c = d, product.beta = 0;
    return product;
}

void use_real_grain() {
    gpu.grain = {};
    gpu.grain.chunk_bytes = 256 << 10;
    gpu.link_rate = 1e9, gpu.multiply_add_rate = 1e8;
}

} // namespace

THREADED_CASE(untouched_outputs_get_their_pages_once) {
    use_real_grain();
    const Context context;
    for (const int cores : {1, 2, 5}) {
        simulated::pretend_cores(cores);
        gpu.order = 6 * cores;
        paging.supported = cores != 2, paging.bytes = 0;
        // The larger always has room for a whole huge page.
        Product product = into_untouched(cores == 5 ? 730 : 400, cores);
        product.run(context);
        const size_t bytes = product.d.bytes_spanned(), ends = 2 * getpagesize();
        CHECK(paging.bytes <= bytes && paging.bytes + ends >= bytes);
    }

    paging.bytes = 0;
    Product({600, 600, 1}).run(context);
    CHECK(paging.bytes == 0);
}

THREADED_CASE(a_failure_waits_for_the_pages_being_touched) {
    use_real_grain();
    simulated::pretend_cores(5);
    paging.microseconds_each = 50000;
    Product product = into_untouched(400, 0);
    product.fault = {simulated::Site::kCopy, 2, BLASGPU_ERROR_DEVICE};
    const Context context;
    CHECK(product.attempt(context) == BLASGPU_ERROR_DEVICE);
    CHECK(paging.bytes > 0 && paging.under_way == 0);
}
