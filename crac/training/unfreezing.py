"""Making the encoder trainable for one stage, and reading back what training changed."""

import warnings
from contextlib import ExitStack

from torch import Tensor, nn

from crac.errors import CracError
from crac.model.delta import WeightDelta, scaled
from crac.model.encoder.transformer import Encoder
from crac.training.recipe import EncoderTraining


class EncoderTuning(ExitStack):
    """A context manager. On leaving it, the encoder has the weights and modules that it had."""

    def __init__(self, encoder: Encoder, method: str, settings: EncoderTraining) -> None:
        super().__init__()
        self._encoder, self._method = encoder, method
        self.parameters: dict[str, nn.Parameter] = {}
        self.lora: dict[str, nn.Parameter] = {}
        self.for_muon: list[nn.Parameter] = []
        self.with_dropout: list[nn.Module] = []
        if method == "frozen":
            return
        transformer, upper = encoder.transformer, encoder.layers[settings.frozen_layers :]
        if not upper:
            raise CracError(
                f"encoder_training.frozen_layers is {settings.frozen_layers}, which leaves none "
                f"of the encoder's {len(encoder.layers)} layers to train"
            )
        scope = transformer if method == "full" and not settings.frozen_layers else upper
        inside = set(scope.modules())
        modules = {
            name: module
            for name, module in transformer.named_modules()
            if module in inside and "adapter" not in name
        }
        if method == "lora":
            self._add_lora([n for n, m in modules.items() if isinstance(m, nn.Linear)], settings)
            if settings.lora_optimizer == "muon":
                self.for_muon = list(self.parameters.values())
        else:
            wanted = {p for module in modules.values() for p in module.parameters(recurse=False)}
            self.parameters = {n: p for n, p in transformer.named_parameters() if p in wanted}
            self._before: dict[str, Tensor] = {n: p.data.cpu() for n, p in self.parameters.items()}
            for parameter in self.parameters.values():
                parameter.data = parameter.data.clone()  # the optimiser writes in place
            self.callback(self._restore)
        for parameter in self.parameters.values():
            parameter.requires_grad_(True)
        if settings.dropout:
            self.with_dropout = [transformer] if scope is transformer else list(upper)

    def _restore(self) -> None:
        for name, parameter in self.parameters.items():
            parameter.data = self._before[name].to(parameter.device)

    def _add_lora(self, targets: list[str], settings: EncoderTraining) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # about the transformers that we pin
            from peft import LoraConfig, LoraModel
            from peft.helpers import disable_input_dtype_casting

        transformer, rank = self._encoder.transformer, settings.lora_rank
        # alpha = rank makes the update exactly B A.
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
        self.callback(LoraModel(transformer, config, "default").unload)
        # Autocast casts the input, and without the copy in fp32 that peft would make.
        self.enter_context(disable_input_dtype_casting(transformer))
        transformer.eval()
        for name in targets:
            layer = transformer.get_submodule(name)
            self.lora[f"{name}.weight:up"] = layer.lora_B["default"].weight
            self.lora[f"{name}.weight:down"] = layer.lora_A["default"].weight
        self.parameters = self.lora

    def delta(self, share: float = 1.0) -> WeightDelta:
        """What training changed, or a share of the way there."""
        now = {name: parameter.detach().cpu() for name, parameter in self.parameters.items()}
        if self._method == "full":
            now = {name: weight - self._before[name] for name, weight in now.items()}
        return {name: weight.half() for name, weight in scaled(now, share).items()}
