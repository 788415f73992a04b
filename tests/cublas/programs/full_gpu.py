"""A framework takes nearly all of the GPU's memory, with a large product before and after that."""

import os
import sys

import torch

allocator = os.environ["ALLOCATOR"]
os.environ["PYTORCH_CUDA_ALLOC_CONF"] = f"expandable_segments:{allocator == 'expandable'}"
torch.set_default_device("cuda")
a, c = torch.ones(2, 16384, 16384)
b = a.clone()
a[:8, :8] @ b[:8, :8]
room = torch.cuda.mem_get_info()[0] - (300 << 20)  # less than the product's workspace is left

print("step served with room", file=sys.stderr, flush=True)
torch.matmul(a, b, out=c)
if allocator == "cupy":
    import cupy

    torch.cuda.synchronize()  # its runtime is out of reach, and CUDA itself does not wait
    cupy.cuda.set_allocator(None)
    rest = cupy.empty(room, "u1")
else:
    rest = torch.empty(room, dtype=torch.uint8)
assert c[-1, -1].item() == 16384

print("step full", file=sys.stderr, flush=True)
torch.matmul(a.fill_(2), b, out=c)
assert c[-1, -1].item() == 32768

print("step served with room again", file=sys.stderr, flush=True)
del rest
torch.cuda.empty_cache()
torch.matmul(a.fill_(3), b, out=c)
assert c[-1, -1].item() == 49152
