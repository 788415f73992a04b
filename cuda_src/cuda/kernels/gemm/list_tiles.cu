// Lists the tiles of a product with a triangle, in the order in which the GEMM kernels take them.
// So those kernels need to know nothing of triangles.
#include "cuda/kernels/gemm/keep_tiles.cuh"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

// Lines of tiles go in bands, as in Pieces::tile, and those with the most work come first.
struct Listing {
    Triangle triangle;
    TriangleOfTiles result;
    unsigned inside_tiles, whole_tiles;
    unsigned lines, line_tiles, band, in_progress;
    int k, step;
    bool lines_are_rows;
    ListedTile *list;

    explicit Listing(const KernelCall &call)
        : triangle(call.choice.triangle), result{call.gemm.m(), call.choice.kernel->rows,
                                                 call.choice.kernel->cols, triangle.is_lower},
          inside_tiles(triangle.place == Triangle::kInResult ? result.counts().inside : 0),
          whole_tiles(call.choice.division.whole_tiles),
          in_progress(call.choice.tiles_in_progress()), k(call.gemm.k()),
          step(call.choice.kernel->step),
          lines_are_rows(triangle.place == Triangle::kInResult ? triangle.is_lower
                                                               : triangle.place == Triangle::kInA),
          list(static_cast<ListedTile *>(call.tile_list)) {
        lines = ceil_div(call.gemm.m(), result.tile_rows);
        line_tiles = ceil_div(call.gemm.n(), result.tile_cols);
        if (!lines_are_rows) std::swap(lines, line_tiles);
        const int length = result.tile_rows + result.tile_cols - thickness();
        // With few waves, strict order by work matters more than the cache.
        const bool has_many_waves = int64_t(lines) * line_tiles > 4 * in_progress;
        band = has_many_waves ? std::sqrt(float(in_progress * length) / float(thickness())) + 1 : 1;
    }

    __host__ __device__ int thickness() const {
        return lines_are_rows ? result.tile_rows : result.tile_cols;
    }
    // Whether a line of a factor has its zeros at the end of k.
    __device__ bool ends_early() const { return triangle.is_lower == lines_are_rows; }

    // The line of a tile, and its place in that.
    __device__ uint2 position(unsigned index) const {
        const unsigned first = index / (band * line_tiles) * band,
                       in_band = index - first * line_tiles;
        const unsigned height = min(band, lines - first), line = first + in_band % height;
        return {ends_early() ? lines - 1 - line : line, in_band / height};
    }
    __device__ ListedTile tile(uint2 at, int first_k, int end_k) const {
        return {int(lines_are_rows ? at.x : at.y), int(lines_are_rows ? at.y : at.x), first_k,
                end_k - first_k};
    }
};

// A whole tile skips the zeros. Every other wave before the last goes backwards, which evens out
// the work.
__global__ void list_for_factor(Listing listing) {
    const unsigned index = blockIdx.x * kListingThreads + threadIdx.x, wave = listing.in_progress;
    if (index >= listing.lines * listing.line_tiles) return;
    const uint2 at = listing.position(index);
    const int first = at.x * listing.thickness() / listing.step * listing.step;
    const int end =
        min(int64_t(listing.k), round_up((at.x + 1) * listing.thickness(), listing.step));
    const bool is_whole = index < listing.whole_tiles;
    const unsigned wave_end = (index / wave + 1) * wave;
    const bool goes_back = is_whole && ((listing.whole_tiles - 1) / wave - index / wave) % 2;
    listing.list[goes_back ? wave_end - 1 - index % wave : index] =
        listing.tile(at, is_whole && !listing.ends_early() ? first : 0,
                     is_whole && listing.ends_early() ? end : listing.k);
    __threadfence();
}

// One block keeps the tiles that are needed, and puts those on the diagonal last.
__global__ void __launch_bounds__(kListingThreads) list_for_result(Listing listing) {
    for (const bool is_crossed : {false, true})
        keep_tiles(listing.lines * listing.line_tiles,
                   listing.list + (is_crossed ? listing.inside_tiles : 0), [&](unsigned index) {
                       const uint2 at = listing.position(index);
                       const bool is_wanted = at.y < listing.result.needed(at.x) &&
                                              (at.y >= listing.result.inside(at.x)) == is_crossed;
                       return listing.tile(at, 0, is_wanted ? listing.k : 0);
                   });
    __threadfence();
}

} // namespace

// Neither lets the next kernel start early, so that may read the list before it waits.
void launch_list_tiles(const KernelCall &call) {
    const Listing listing(call);
    const int64_t tiles = int64_t(listing.lines) * listing.line_tiles;
    if (tiles > INT32_MAX || call.gemm.k() > INT32_MAX)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "the product is too large for one kernel launch");
    if (listing.triangle.place == Triangle::kInResult)
        Launch{call.stream, 1, kListingThreads}(kPortable<list_for_result>, listing);
    else
        Launch{call.stream, ceil_div(tiles, kListingThreads),
               kListingThreads}(kPortable<list_for_factor>, listing);
}

} // namespace blasgpu::cuda
