// The one way in which an array that a call cannot take as it is gets a stand-in.
#pragma once

#include <memory>

#include "array/view.hpp"
#include "dispatch/context.hpp"
#include "dispatch/temporary.hpp"

namespace blasgpu {

// Room without gaps for the elements of an array, on the host or on a GPU, for the length of a
// call.
class PackedCopy {
public:
    enum class Form {
        kAsOriginal, // in its order, with its conjugation, and with what it repeats kept once
        kPlain,      // the values themselves in C order, on the original's side of the link
    };

    PackedCopy(Context &context, const View &original, blasgpu_type type, int device,
               Form form = Form::kAsOriginal);

    const View &view() const { return view_; }
    int64_t bytes() const { return distinct_.elements() * size_of(view_.type); }
    void load();
    void store();

private:
    void transfer(bool loads);

    Context &context_;
    const View original_;
    OwnedView view_, distinct_;
    std::unique_ptr<char[]> on_host_;
    Temporary on_gpu_;
};

} // namespace blasgpu
