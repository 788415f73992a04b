"""Plain PyTorch. It prints the name of each step on stderr, and the losses of its training runs."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn

torch.set_default_device("cuda")
torch.manual_seed(0)


def step(name):
    print(f"step {name}", file=sys.stderr, flush=True)


def integers(*shape):
    return torch.randint(-3, 4, shape).float()


def assert_exact(result, a, b):
    assert torch.equal(
        result[..., :8, :].cpu().double(), a[..., :8, :].cpu().double() @ b.cpu().double()
    )


def losses(in_graph):
    torch.manual_seed(1)
    layers = (nn.TransformerEncoderLayer(1024, 16, 4096, 0, batch_first=True) for _ in range(2))
    model, (tokens, targets) = nn.Sequential(*layers), torch.randn(2, 16, 512, 1024)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)

    def train():
        optimiser.zero_grad()
        loss = nn.functional.mse_loss(model(tokens), targets)
        loss.backward()
        optimiser.step()
        return loss.detach()

    if not in_graph:
        return [train().item() for _ in range(20)]
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        found = [train().item() for _ in range(3)]
    step("served capture")
    with torch.cuda.graph(graph):
        loss = train()
    return found + [graph.replay() or loss.item() for _ in range(17)]


def on_own_stream(turn):
    """The product must wait for the work before it, and the copy after it must wait for both."""
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            late = torch.zeros_like(a)
            torch.cuda._sleep(5_000_000)
            late += a + turn
            assert_exact(late @ b, a + turn, b)


a, b = integers(2, 2048, 2048)
step("served first call in a capture")
with torch.cuda.stream(side := torch.cuda.Stream()):
    a[:8, :8] @ b[:8, :8]  # cuBLAS cannot start within a capture
with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=side):
    c = a @ b
a += 1
graph.replay()
assert_exact(c, a, b)
step("served product")
assert_exact(a @ b, a, b)
step("served batch")
batch = integers(4, 1024, 1024)
assert_exact(batch @ batch.flip(0), batch, batch.flip(0))
step("served layer")
assert_exact(nn.functional.linear(a, b, a[0]) - a[0], a, b.T)
step("served solve")
triangle, right = torch.randn(4096, 4096).tril() / 4096 + torch.eye(4096), integers(4096, 4096)
solution = torch.linalg.solve_triangular(triangle, right, upper=False)
assert (triangle[-8:].double() @ solution.double() - right[-8:]).abs().max() < 1e-5
step("served streams and threads")
torch.cuda.synchronize()
with ThreadPoolExecutor(4) as threads:
    list(threads.map(on_own_stream, range(8)))

step("small")
assert_exact(a[:300, :300] @ b[:300, :300], a[:300, :300], b[:300, :300])
step("halves")
assert_exact(a.half() @ b.half(), a, b)
step("TF32")
torch.backends.cuda.matmul.allow_tf32 = True
assert_exact(a @ b, a, b)
assert_exact(nn.functional.linear(a, b, a[0]) - a[0], a, b.T)
torch.backends.cuda.matmul.allow_tf32 = False

step("served training")
print(json.dumps([losses(in_graph=False), losses(in_graph=True)]))
