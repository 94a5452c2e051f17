"""Bottleneck adapters on the shared encoder: all that touches the `adapters` library."""

import copy
import logging
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from crac.errors import CracError
from crac.model.config import AdapterLayout

_FUSION = "fusion/"


class Bottlenecks:
    """Adapters by name, of which at most one is active. Each is frozen when added."""

    def __init__(self, transformer: Any) -> None:
        self._transformer, self._is_prepared = transformer, False
        self._setups: dict[str, Any] = {}
        self._slots: list[str] = []
        self._parameters: dict[str, dict[str, nn.Parameter]] = {}
        self._active: str | None = None

    def __contains__(self, name: str) -> bool:
        return name in self._setups

    @torch.no_grad()
    def add(self, name: str, layout: AdapterLayout, state: Mapping[str, Tensor]) -> None:
        """Add an adapter with stored weights; without any, it is exactly the identity.

        The weights of fused adapters are under `0/`, `1/` and so on. Their fusion is under
        `fusion/`, and starts new if it is not there.
        """
        from adapters import DynamicAdapterFusionConfig, Fuse

        transformer = self._transformer
        if not self._is_prepared:
            # A new adapter's random weights must not depend on whether it is the first.
            with torch.random.fork_rng(devices=[]):
                self._prepare()
        # The library takes no dots in names, and a treebank's may have one.
        slots = [f"slot{len(self._setups)}x{member}" for member in range(layout.fused)]
        self._slots += slots
        width, depth = transformer.config.hidden_size, transformer.config.num_hidden_layers
        config = _config(layout.width, width, depth - (layout.layers or depth))
        for slot in slots:
            transformer.add_adapter(slot, config=config)
        self._setups[name], prefixes = slots[0], {slots[0]: ""}
        if layout.fused > 1:
            self._setups[name] = Fuse(*slots)
            fusion = DynamicAdapterFusionConfig(value=False, regularization=False)
            transformer.add_adapter_fusion(self._setups[name], fusion)
            prefixes = {slot: f"{i}/" for i, slot in enumerate(slots)} | {",".join(slots): _FUSION}
        self._parameters[name] = {
            prefix + key.replace(f".{slot}.", "."): parameter
            for key, parameter in transformer.named_parameters()
            for slot, prefix in prefixes.items()
            if f".{slot}." in key
        }
        for key, parameter in self._parameters[name].items():
            parameter.requires_grad_(False)
            if key in state or (state and not key.startswith(_FUSION)):
                parameter.copy_(state[key])
            elif "adapter_up" in key:
                parameter.zero_()
        transformer.to(transformer.device).eval()  # the library leaves new modules in training mode

    def state(self, name: str) -> dict[str, Tensor]:
        """An adapter's weights to store, under keys that do not depend on its name."""
        return {key: weight.detach().half() for key, weight in self._parameters[name].items()}

    def trainable(self, name: str) -> dict[str, nn.Parameter]:
        """An adapter's parameters; of fused ones, only the fusion's."""
        parameters = self._parameters[name]
        return {k: p for k, p in parameters.items() if k.startswith(_FUSION)} or parameters

    def activate(self, name: str | None) -> None:
        self._active = name
        if self._is_prepared:
            self._transformer.set_active_adapters(None if name is None else self._setups[name])

    @property
    def active(self) -> dict[str, nn.Parameter]:
        """The parameters of the active adapter, under the keys of `state`; empty without one."""
        return {} if self._active is None else self._parameters[self._active]

    @property
    def is_fusing(self) -> bool:
        return any(key.startswith(_FUSION) for key in self.active)

    def forward_context(self, hidden: Tensor) -> AbstractContextManager:
        """What the adapters need around layers that are called without their transformer."""
        if not self._is_prepared:
            return nullcontext()
        from adapters import ForwardContext

        return ForwardContext(self._transformer, hidden)

    def clear(self) -> None:
        self.activate(None)
        for setup in self._setups.values():
            if not isinstance(setup, str):
                self._transformer.delete_adapter_fusion(setup)
        for slot in self._slots:
            self._transformer.delete_adapter(slot)
        self._setups, self._slots, self._parameters = {}, [], {}

    def _prepare(self) -> None:
        from adapters import init
        from adapters.wrappers.interfaces import get_adapter_interface

        # It warns at the first activation and at each pass without an adapter; both are intended.
        logging.getLogger("adapters").setLevel(logging.ERROR)
        transformer = self._transformer
        interface = copy.deepcopy(get_adapter_interface(transformer.config.model_type))
        if interface is not None:
            # With its LoRA support on, the library gives ModernBERT's Wqkv a random bias.
            interface.adapter_methods = ["bottleneck"]
        try:
            init(transformer, interface=interface)
        except ValueError as error:
            raise CracError(
                f"the adapters library does not support {transformer.config.model_type} encoders; "
                "use adapt.adapter=frozen adapt.encoder=lora"
            ) from error
        transformer.requires_grad_(False)
        self._is_prepared = True


def library_form(
    name: str, state: Mapping[str, Tensor]
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """One plain adapter's stored weights as the library saves them: its config and its weights."""
    from adapters import __version__

    name = re.sub(r"\W", "_", name)
    name += "_adapter" * hasattr(nn.ModuleDict(), name)  # torch refuses a name such as `train`
    down = {key: weight for key, weight in state.items() if key.endswith("adapter_down.0.weight")}
    width, hidden_width = next(iter(down.values())).shape
    first_layer = min(int(re.findall(r"\.(\d+)\.", key)[0]) for key in down)
    config = {
        "name": name,
        "hidden_size": hidden_width,
        "config": _config(width, hidden_width, first_layer).to_dict(),
        "version": f"adapters.{__version__}",
    }
    return config, {k.replace(".adapters.", f".adapters.{name}."): w for k, w in state.items()}


def _config(width: int, hidden_width: int, first_layer: int) -> Any:
    from adapters import SeqBnConfig

    return SeqBnConfig(
        reduction_factor=hidden_width / (width + 0.5),  # it rounds the width down
        leave_out=list(range(first_layer)),
    )
