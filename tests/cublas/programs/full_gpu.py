"""A framework takes nearly all of the GPU's memory, with a large product before and after that."""

import functools
import os
import sys

allocator = os.environ["ALLOCATOR"]
settings = {"expandable": "expandable_segments:True", "async": "backend:cudaMallocAsync"}
os.environ["PYTORCH_CUDA_ALLOC_CONF"] = settings.get(allocator, "")

import torch  # noqa: E402, since it reads that setting

torch.set_default_device("cuda")
a, c = torch.ones(2, 16384, 16384)
b = a.clone()
a[:8, :8] @ b[:8, :8]
if allocator in ("cupy", "unpooled"):
    import cupy

    if allocator == "unpooled":
        cupy.cuda.set_allocator(None)
    cupy.empty(1)
    allocate = functools.partial(cupy.empty, dtype="u1")
else:
    allocate = functools.partial(torch.empty, dtype=torch.uint8)
room = torch.cuda.mem_get_info()[0] - (300 << 20)  # less than the product's workspace is left

print("step served with room", file=sys.stderr, flush=True)
for _ in range(8):
    torch.matmul(a, b, out=c)
rest = allocate(room)  # while those are running
assert c[-1, -1].item() == 16384

print("step full", file=sys.stderr, flush=True)
torch.matmul(a.fill_(2), b, out=c)
assert c[-1, -1].item() == 32768

print("step served with room again", file=sys.stderr, flush=True)
del rest
torch.cuda.empty_cache()
if allocator == "cupy":
    cupy.get_default_memory_pool().free_all_blocks()
torch.matmul(a.fill_(3), b, out=c)
assert c[-1, -1].item() == 49152
