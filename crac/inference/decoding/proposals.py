"""Mentions from a generator, for the segments that the linker reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from crac.model.features.featurise import Features
from crac.model.features.windows import Segment
from crac.model.generator.generator import Generator, Prompt
from crac.model.generator.prompts import Item, Span, valid_spans


@dataclass(frozen=True)
class Proposal:
    """What was generated for one segment."""

    outputs: list[tuple[Prompt, list[Item]]]
    replaces: bool
    """Whether it stands in place of the extractor's mentions, or adds to them."""

    @property
    def spans(self) -> list[Span]:
        """Counted through the document."""
        return [
            (prompt.start + first, prompt.start + last)
            for prompt, items in self.outputs
            for first, last in valid_spans(items, len(prompt.words))
        ]


def propose(
    generator: Generator, segments: Sequence[tuple[Features, Segment]]
) -> dict[Segment, Proposal]:
    prompts = {s: list(generator.prompts(features, s.start, s.end)) for features, s in segments}
    outputs = iter(generator.generate([prompt for own in prompts.values() for prompt in own]))
    replaces = generator.config.mentions == "replace"
    return {
        segment: Proposal([(prompt, next(outputs)) for prompt in own], replaces)
        for segment, own in prompts.items()
    }
