// Copies between a host array and a dense view of its shape and layout in a session's buffers.
// Each returns when the host's memory is no longer needed.
#pragma once

#include "base/problems/operand.hpp"
#include "opencl/session.hpp"

namespace blasgpu::opencl {

// On the way, the values are rounded to the type `through`.
void upload(Session &session, const Matrix &host, const Matrix &device, blasgpu_type through);
void download(Session &session, const Matrix &host, const Matrix &device);

// These touch only the referenced elements on the host. The rest is undefined on the device.
void upload(Session &session, const Operand &host, const Operand &device);
void download(Session &session, const Operand &host, const Operand &device);

} // namespace blasgpu::opencl
