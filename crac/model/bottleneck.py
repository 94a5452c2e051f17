"""Bottleneck adapters on the shared encoder: all that touches the `adapters` library."""

import copy
import logging
from collections.abc import Mapping

from torch import Tensor, nn

from crac.errors import CracError
from crac.model.config import AdapterConfig
from crac.model.encoder import Encoder


class Bottlenecks:
    """Adapters by name, of which at most one is active. Each is frozen when added."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._slots: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._slots

    def add(self, name: str, config: AdapterConfig, state: Mapping[str, Tensor] | None) -> None:
        """Add an adapter with stored weights, or a new one, which is exactly the identity."""
        from adapters import SeqBnConfig

        encoder = self._encoder
        if not self._slots:
            self._prepare()
        slot = self._slots[name] = f"slot{len(self._slots)}"  # a treebank's name may hold a dot
        depth = len(encoder.layers)
        encoder.transformer.add_adapter(
            slot,
            config=SeqBnConfig(
                # The library rounds the width down.
                reduction_factor=encoder.width / (config.width + 0.5),
                leave_out=list(range(depth - (config.layers or depth))),
            ),
        )
        for key, parameter in self.parameters(name).items():
            parameter.requires_grad_(False)
            if state is not None:
                parameter.copy_(state[key])
            elif "adapter_up" in key:
                parameter.zero_()
        encoder.to(encoder.device).eval()  # the library leaves new modules in training mode

    def parameters(self, name: str) -> dict[str, nn.Parameter]:
        """An adapter's weights, under keys that do not depend on its name."""
        marker = f".{self._slots[name]}."
        return {
            key.replace(marker, ".").replace(".base_layer", ""): parameter
            for key, parameter in self._encoder.transformer.named_parameters()
            if marker in key
        }

    def activate(self, name: str | None) -> None:
        if self._slots:
            self._encoder.transformer.set_active_adapters(name and self._slots[name])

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
