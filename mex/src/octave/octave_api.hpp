// Octave's headers, and those of the C half of the gateway.
#pragma once

#include <octave/oct.h>

#include <octave/cdef-manager.h>
#include <octave/interpreter.h>
#include <octave/load-path.h>
#include <octave/ls-hdf5.h>
#include <octave/ls-oct-binary.h>
#include <octave/ls-oct-text.h>
#include <octave/ov-bool-mat.h>
#include <octave/ov-builtin.h>
#include <octave/ov-cx-mat.h>
#include <octave/ov-flt-cx-mat.h>
#include <octave/ov-flt-re-mat.h>
#include <octave/ov-int16.h>
#include <octave/ov-int32.h>
#include <octave/ov-int64.h>
#include <octave/ov-int8.h>
#include <octave/ov-re-mat.h>
#include <octave/ov-uint16.h>
#include <octave/ov-uint32.h>
#include <octave/ov-uint64.h>
#include <octave/ov-uint8.h>
#include <octave/unwind-prot.h>

#include <utility>

extern "C" {
#include "gateway.h"
}

static_assert(sizeof(octave_idx_type) == sizeof(mwSize), "Octave needs 64-bit indices");

namespace blasgpu {

inline octave::interpreter &interpreter() { return *octave::interpreter::the_interpreter(); }

} // namespace blasgpu
