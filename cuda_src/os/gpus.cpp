#include "os/gpus.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "os/files.hpp"

namespace blasgpu::os {
namespace {

constexpr double kPayloadShare = 0.86;
// Virtual machines report links below this for ports that they only emulate.
constexpr double kLeastCredibleRate = 2e9;

// The most that it can do, because an idle link slows down to save power.
std::optional<double> port_rate(const std::string &folder) {
    const double gigatransfers = leading_numbers((folder + "/max_link_speed").c_str())[0];
    const long lanes = leading_numbers((folder + "/max_link_width").c_str())[0];
    const double rate = gigatransfers * 1e9 * lanes / 8 * kPayloadShare;
    if (rate < kLeastCredibleRate || lanes > 32) return std::nullopt;
    return rate;
}

} // namespace

bool may_have_gpu() {
    const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible && (visible[0] == '\0' || visible[0] == '-')) return false;
    return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; // Linux, or WSL
}

std::optional<double> pcie_rate(int domain, int bus, int device) {
    char folder[64];
    std::snprintf(folder, sizeof folder, "/sys/bus/pci/devices/%04x:%02x:%02x.0", domain, bus,
                  device);
    const auto own = port_rate(folder), slot = port_rate(folder + std::string("/.."));
    return own && slot ? std::min(own, slot) : own;
}

} // namespace blasgpu::os
