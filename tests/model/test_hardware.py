"""Choosing devices and precisions. The cards here are mocks."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import torch

from crac.errors import CracError
from crac.model.hardware import choose_device, choose_precision, named_device


@pytest.mark.parametrize(
    "name", ["meta", "", "gpu", "CPU", "0", "cuda:", "cuda:-1", "cuda:256", "xla", "mkldnn", "lazy"]
)
def test_what_is_no_device_to_compute_on_is_refused_with_the_choices(name):
    with pytest.raises(CracError) as caught:
        choose_device(name)
    cause = "choose cpu, cuda, cuda:N, mps or xpu"
    assert str(caught.value) == f"cannot use the device '{name}': {cause}"


@pytest.mark.parametrize("name", ["cuda:99", "xpu:99"])
def test_an_absent_card_is_refused_in_one_short_line(name):
    with pytest.raises(CracError, match=rf"^cannot use the device '{name}': .{{5,90}}\Z"):
        choose_device(name)


def test_a_default_card_that_cannot_compute_is_refused(monkeypatch):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    with pytest.raises(CracError, match=r"'cuda': CUDA error: no kernel image is available\Z"):
        choose_device(None)


def test_mps_is_taken_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(CracError, match="needs a Mac"):
        choose_device("mps")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda _, device: SimpleNamespace(device=device, cpu=list))
    assert choose_device(None).type == "cpu"
    assert choose_device("mps").type == "mps"
    assert choose_precision("auto", named_device("mps")) == "fp32"


def test_bf16_is_asked_of_the_card_that_is_named(monkeypatch):
    current, has_bf16 = [0], {0: False, 1: True}

    @contextmanager
    def on_card(device):
        current.append(device.index)
        yield
        current.pop()

    monkeypatch.setattr(torch.cuda, "device", on_card)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bf16[current[-1]])
    chosen = [choose_precision("auto", named_device(f"cuda:{index}")) for index in (0, 1)]
    assert chosen == ["fp16", "bf16"]
