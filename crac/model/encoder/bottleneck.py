"""Bottleneck adapters on the shared encoder: all that touches the `adapters` library."""

import copy
import logging
from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from crac.errors import CracError
from crac.model.config import AdapterLayout
from crac.model.encoder.transformer import Encoder

_FUSION = "fusion/"


class Bottlenecks:
    """Adapters by name, of which at most one is active. Each is frozen when added."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._setups: dict[str, Any] = {}
        self._parameters: dict[str, dict[str, nn.Parameter]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._setups

    def add(self, name: str, layout: AdapterLayout, state: Mapping[str, Tensor]) -> None:
        """Add an adapter with stored weights; without any, it is exactly the identity.

        The weights of fused adapters are under `0/`, `1/` and so on. Their fusion is under
        `fusion/`, and starts new if it is not there.
        """
        from adapters import DynamicAdapterFusionConfig, Fuse, SeqBnConfig

        encoder, transformer = self._encoder, self._encoder.transformer
        if not self._setups:
            self._prepare()
        # The library takes no dots in names, and a treebank's may have one.
        slots = [f"slot{len(self._setups)}x{member}" for member in range(layout.fused)]
        depth = len(encoder.layers)
        config = SeqBnConfig(
            reduction_factor=encoder.width / (layout.width + 0.5),  # it rounds the width down
            leave_out=list(range(depth - (layout.layers or depth))),
        )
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
        encoder.to(encoder.device).eval()  # the library leaves new modules in training mode

    def state(self, name: str) -> dict[str, Tensor]:
        """An adapter's weights to store, under keys that do not depend on its name."""
        return {key: weight.detach().half() for key, weight in self._parameters[name].items()}

    def trainable(self, name: str) -> dict[str, nn.Parameter]:
        """An adapter's parameters; of fused ones, only the fusion's."""
        parameters = self._parameters[name]
        return {k: p for k, p in parameters.items() if k.startswith(_FUSION)} or parameters

    def activate(self, name: str | None) -> None:
        if self._setups:
            self._encoder.transformer.set_active_adapters(
                None if name is None else self._setups[name]
            )

    def _prepare(self) -> None:
        from adapters import init
        from adapters.wrappers.interfaces import get_adapter_interface

        # It warns at the first activation and at each pass without an adapter; both are meant.
        logging.getLogger("adapters").setLevel(logging.ERROR)
        transformer = self._encoder.transformer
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
