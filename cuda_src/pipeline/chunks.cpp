#include "pipeline/chunks.hpp"

#include <mutex>

#include "base/error.hpp"
#include "os/pages.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr int64_t kPageBytes = os::kHugePageBytes;
// Once the pool is this large, a call gets only as many chunks as keep it moving.
constexpr size_t kAmplePages = 64;
constexpr size_t kChunksToKeepMoving = 4;

struct Pool {
    std::mutex mutex;
    std::vector<Chunks::Page> idle; // has room for every page, so that giving one back cannot fail
    size_t pages = 0;
};

Pool &pool() {
    static Pool *instance = new Pool; // outlives threads that run at exit
    return *instance;
}

bool is_spent() {
    const std::lock_guard lock(pool().mutex);
    return pool().idle.empty() && pool().pages >= kAmplePages;
}

Chunks::Page take_page(Device &device) {
    const std::lock_guard lock(pool().mutex);
    if (!pool().idle.empty()) {
        const Chunks::Page page = pool().idle.back();
        // A reset of the GPU unpins it.
        const auto begin = reinterpret_cast<uintptr_t>(page.memory);
        if (!device.is_pinned({begin, begin + kPageBytes})) device.pin(page.memory, kPageBytes);
        pool().idle.pop_back();
        return page;
    }
    pool().idle.reserve(pool().pages + 1);
    void *page = os::map_pages(kPageBytes);
    // Copy-on-write after a fork could move the page from under the device.
    os::hide_from_forks(page, kPageBytes);
    try {
        device.pin(page, kPageBytes);
    } catch (...) {
        os::unmap_pages(page, kPageBytes);
        throw;
    }
    ++pool().pages;
    return {static_cast<char *>(page), device.index()};
}

} // namespace

Chunks::~Chunks() {
    const std::lock_guard lock(pool().mutex);
    pool().idle.insert(pool().idle.end(), pages_.rbegin(), pages_.rend());
}

void Chunks::borrow(Device &device, int wanted, int64_t chunk_bytes) {
    pages_.reserve(wanted);
    chunks_.reserve(wanted);
    for (int64_t offset = kPageBytes; int(chunks_.size()) < wanted; offset += chunk_bytes) {
        if (offset + chunk_bytes > kPageBytes) {
            if (chunks_.size() >= kChunksToKeepMoving && is_spent()) return;
            try {
                pages_.push_back(take_page(device));
            } catch (const Error &error) {
                if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY || chunks_.size() < 2) throw;
                return;
            }
            offset = 0;
        }
        chunks_.push_back(pages_.back().memory + offset);
    }
}

void release_idle_chunks(void (*unpin)(int device, void *memory)) {
    const std::lock_guard lock(pool().mutex);
    for (const Chunks::Page &page : pool().idle) {
        unpin(page.pinned_by, page.memory);
        os::unmap_pages(page.memory, kPageBytes);
    }
    pool().pages -= pool().idle.size();
    pool().idle.clear();
}

} // namespace blasgpu::pipeline
