"""Counting, on a CPU, the operations at which the host would have to wait for a GPU."""

import inspect
from contextlib import contextmanager

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

_READ_A_RESULT = {"_local_scalar_dense", "equal", "is_nonzero", "nonzero", "masked_select"}
_READ_A_RESULT |= {"_unique2", "unique_dim", "unique_consecutive", "bincount"}


class _Copies(TorchFunctionMode):
    """Copies to the host, and blocking ones from it. `copy_` does not show its direction here."""

    def __init__(self, found):
        super().__init__()
        self._found, self._on_host = found, []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, getattr(function, "__name__", "")
        result = function(*args, **kwargs)
        if name in ("cpu", "numpy", "tolist"):
            if not any(args[0] is tensor for tensor in self._on_host):
                self._found.append(name)
            if name == "cpu":
                self._on_host.append(result)
        elif name == "new_tensor" or (name in ("tensor", "as_tensor") and kwargs.get("device")):
            self._found.append(name)
        elif name == "to" and not kwargs.get("non_blocking"):
            # Libraries also say `.to(device)` of tensors that are there already.
            is_ours = "site-packages" not in inspect.currentframe().f_back.f_code.co_filename
            if is_ours and any(
                isinstance(a, torch.device | str) for a in (*args[1:], kwargs.get("device"))
            ):
                self._found.append(name)
        elif name in ("__getitem__", "__setitem__"):
            indexes = args[1] if isinstance(args[1], tuple) else [args[1]]
            if any(isinstance(index, list | np.ndarray) for index in indexes):
                self._found.append("an index from the host")
        return result


class _Reads(TorchDispatchMode):
    """Operations whose result, or its shape, the host needs; in the backward pass too."""

    def __init__(self, found):
        super().__init__()
        self._found = found

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.overloadpacket.__name__
        is_masked = name.startswith(("index_put", "_index_put")) or name == "index"
        if (
            name in _READ_A_RESULT
            or (is_masked and any(i is not None and i.dtype == torch.bool for i in args[1]))
            or (name == "repeat_interleave" and kwargs.get("output_size") is None)
        ):
            self._found.append(name)
        return function(*args, **kwargs)


@contextmanager
def synchronisations():
    """Yield a list that gets the name of each."""
    found = []
    with _Copies(found), _Reads(found):
        yield found
