"""The table of encoder families: all that the rest of the code knows about architectures.

An architecture that is not listed is loaded by transformers' `AutoModel`, with the defaults below.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Family:
    auto_class: str = "AutoModel"
    """The class of transformers that loads the encoder."""
    config: Mapping[str, object] = field(default_factory=dict)
    """Values to set in the pretrained configuration."""
    model_arguments: Mapping[str, object] = field(default_factory=dict)
    positions_follow_padding: bool = False
    """Whether position ids count on from the padding token's id, and not from 0."""
    has_bert_layers: bool = False
    """Whether its layers are BERT's, which `CpuTransformer` computes faster and also in int8."""
    weights_prefix: str = ""
    """For those: what the weights' names start with in a file that also holds a task's head."""
    overflows_in_fp16: bool = False
    has_decoder: bool = False
    """Whether it can also serve as a mention generator."""

    def first_position(self, padding_id: int | None) -> int:
        return (padding_id or 0) + 1 if self.positions_follow_padding else 0


_NO_POOLER = {"add_pooling_layer": False}

_FAMILIES = {
    ("bert",): Family(model_arguments=_NO_POOLER, has_bert_layers=True, weights_prefix="bert."),
    ("camembert", "roberta", "xlm-roberta"): Family(
        model_arguments=_NO_POOLER,
        positions_follow_padding=True,
        has_bert_layers=True,
        weights_prefix="roberta.",
    ),
    ("roberta-prelayernorm", "xlm-roberta-xl"): Family(
        model_arguments=_NO_POOLER, positions_follow_padding=True
    ),
    ("deberta-v2",): Family(),
    # Compiled blocks would skip the hooks of the adapters.
    ("modernbert",): Family(config={"reference_compile": False}),
    ("t5", "mt5", "umt5", "longt5"): Family(
        auto_class="AutoModelForTextEncoding", overflows_in_fp16=True, has_decoder=True
    ),
}


def family_of(model_type: str) -> Family:
    """`model_type` is that of the pretrained model's config.json."""
    return next((family for types, family in _FAMILIES.items() if model_type in types), Family())
