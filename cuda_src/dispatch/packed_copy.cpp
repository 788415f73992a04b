#include "dispatch/packed_copy.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/map.hpp"

namespace blasgpu {

PackedCopy::PackedCopy(Context &context, const View &original, blasgpu_type type, int device,
                       Form form)
    : context_(context), original_(original), view_(original, original.rank),
      distinct_(original, original.rank), on_gpu_(context.gpu, context.settings, device) {
    int axes[kMostAxes];
    std::iota(axes, axes + original.rank, 0);
    if (form == Form::kAsOriginal)
        std::sort(axes, axes + original.rank, [&](int i, int j) {
            return pace_of(original.stride(i)) < pace_of(original.stride(j));
        });
    int64_t count = 1;
    for (int i = 0; i < original.rank; ++i) {
        const int back = axes[i];
        const bool repeats = form == Form::kAsOriginal && original.stride(back) == 0;
        view_.set_axis(back, original.length(back), repeats ? 0 : count);
        distinct_.set_axis(back, repeats ? 1 : original.length(back), count);
        count *= distinct_.length(back);
    }
    if (count > PTRDIFF_MAX / size_of(type)) throw std::bad_alloc();
    if (device == kHost) on_host_.reset(new char[count * size_of(type)]);
    view_.data = device == kHost ? on_host_.get() : on_gpu_.allocate(count * size_of(type));
    view_.type = type, view_.device = device;
    view_.conjugated &= form == Form::kAsOriginal;
}

void PackedCopy::load() { transfer(true); }

void PackedCopy::store() { transfer(false); }

void PackedCopy::transfer(bool loads) {
    View original = original_, copy = view_;
    original.shape = copy.shape = distinct_.shape;
    original.conjugated = original_.conjugated != view_.conjugated, copy.conjugated = false;
    const auto assign = [&](const View &packed) {
        const Map map =
            loads ? Map::assignment(packed, original) : Map::assignment(original, packed);
        packed.on_host() ? cpu::map(map) : context_.gpu.map(context_.settings, map);
    };
    if (copy.device == original.device) return assign(copy);

    // The link takes plain bytes, so the host packs them unless they lie so already.
    View staged = copy;
    staged.data = original.data, staged.device = kHost;
    std::unique_ptr<char[]> room;
    if (!same_elements(staged, original)) room.reset(new char[bytes()]), staged.data = room.get();
    if (room && loads) assign(staged);
    const View &to = loads ? copy : staged, &from = loads ? staged : copy;
    context_.gpu.copy(context_.settings, to.data, to.device, from.data, from.device, bytes());
    if (room && !loads) assign(staged);
}

} // namespace blasgpu
