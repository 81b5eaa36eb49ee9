"""PyTorch, CuPy and JAX."""

import numpy as np
import pytest

import pyweft as weft
from pyweft import algorithms

# Long enough for work that is out of order to overtake the kernel.
STEPS = 3_000_000


@pytest.fixture
def gpu(device):
    if device != "cuda":
        pytest.skip("it needs the device cuda")


@pytest.fixture
def place(device):
    """What PyTorch and JAX call the device."""
    if device not in ("threads", "cuda"):
        pytest.skip("other libraries have arrays only on the host and on CUDA")
    return "cuda" if device == "cuda" else "cpu"


def test_any_dlpack_producer_is_taken(module):
    class Producer:
        def __dlpack__(self, stream=None):
            return y.__dlpack__()

        def __dlpack_device__(self):
            return y.__dlpack_device__()

    y = np.ones(4, np.float32)
    module.saxpy(Producer(), Producer(), 2, 4, over=4)
    assert (y == 3).all()


def test_torch_tensors_are_shared_both_ways(module, place, need):
    torch = need("torch")
    y = torch.ones(1000, device=place)
    module.saxpy(y=y, x=torch.arange(1000.0, device=place), a=2.0, n=1000, over=1000)
    assert torch.equal(y.cpu(), 1 + 2 * torch.arange(1000.0))
    assert torch.from_dlpack(weft.asarray(y)).data_ptr() == y.data_ptr()
    assert torch.equal(torch.from_dlpack(algorithms.sort(y, descending=True)), y.flip(0))
    target = torch.zeros(4, 3, device=place)
    module.transpose(target.T, y[:12].reshape(4, 3), over=12)
    assert torch.equal(target, y[:12].reshape(4, 3))
    for wrong in (y.half(), y.bfloat16(), y.double()):
        with pytest.raises(TypeError, match="needs float32"):
            module.saxpy(y, wrong, 1, 1, over=1)
    with pytest.raises(BufferError):
        module.saxpy(y.clone().requires_grad_(), y, 1, 1, over=1)


def test_jax_arrays_are_read_and_never_written(module, place, need, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = need("jax")
    x = jax.device_put(np.arange(1000, dtype=np.float32), jax.devices(place)[0]) + 1
    y = weft.zeros(1000, np.float32, weft.asarray(x).device)
    module.saxpy(y, x, 2, 1000, over=1000)
    assert np.array_equal(jax.numpy.from_dlpack(y), 2 * np.arange(1, 1001))
    with pytest.raises(ValueError, match="read-only"):
        module.saxpy(x, y, 2, 1000, over=1000)


def test_work_is_ordered_with_torchs_current_stream(module, gpu, need):
    torch = need("torch")
    module.prepare("cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        for value in (3.0, 4.0):  # the first time round, loading code may order things by accident
            x, y = torch.zeros(2, device="cuda"), torch.zeros(2, device="cuda")
            torch.cuda._sleep(10 * STEPS)
            x.fill_(value)
            module.saxpy(y, x, 1, 2, over=2)
            module.dawdle(x, STEPS, 10, blocks=1)
            assert (y[0] + x[0]).item() == value + 10


def test_work_is_ordered_with_cupys_current_stream(module, gpu, need):
    cupy = need("cupy")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for value in (3.0, 4.0):
            x, y = cupy.zeros(2, cupy.float32), cupy.zeros(2, cupy.float32)
            module.dawdle(x, STEPS, value, blocks=1)
            x += 1
            module.saxpy(y, x, 2, 1, over=1)
            assert float(y[0]) == 2 * (value + 1)
        module.dawdle(x, 10 * STEPS, 0, blocks=1)
        assert not stream.done


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_a_result_is_ordered_with_its_consumers_stream(module, gpu, need, library):
    consumer = need(library)
    stream = consumer.cuda.Stream(**{} if library == "torch" else {"non_blocking": True})
    with consumer.cuda.stream(stream) if library == "torch" else stream:
        for value in (3.0, 4.0):
            y = weft.zeros(2, np.float32, "cuda")
            module.dawdle(y, STEPS, value, blocks=1)
            shared = consumer.from_dlpack(y)
            assert float((shared + 1)[0]) == value + 1
            module.dawdle(y, STEPS, -value, blocks=1, queue=weft.Queue("cuda"))
            assert float((shared + 1)[0]) == 1 - value


def test_a_queue_can_be_a_stream_and_a_table_can_lie_over_gpu_arrays(module, gpu, need):
    torch, cupy = need("torch"), need("cupy")
    stream = torch.cuda.Stream()
    queue = weft.Queue("cuda", stream=stream)
    assert queue.native_handle == stream.cuda_stream
    offsets, energy = cupy.asarray([0, 2, 3]), cupy.asarray([1, 2, 4], cupy.float32)
    showers = module.showers.view({"id": cupy.asarray([7, 8], cupy.int32), "energy": (offsets, energy)})
    module.calibrate(showers, 2, over=2, queue=queue)
    assert energy.tolist() == [2, 4, 8]
    out = module.totals.empty(device="cuda")
    module.add_up(showers, out, over=2, grow=True)
    assert sorted(torch.from_dlpack(out["total"]).tolist()) == [6, 8]
    with pytest.raises(ValueError, match="'x' of saxpy.. is in host memory"):
        module.saxpy(energy, np.ones(3, np.float32), 1, 3, over=3)
