"""`README.md`: a model card, with the front matter that the Hugging Face hub reads."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from crac.corpus.files.treebanks import TreebankFiles
from crac.files import write_text
from crac.model.descriptions import MODEL_FILE
from crac.model.hub import without_revision
from crac.model.sharing.history import Teaching, after_joint_stage, after_run
from crac.model.sharing.overview import Overview
from crac.model.sharing.provenance import (
    PROVENANCE_FILE,
    Provenance,
    read_provenance,
    shared_fingerprint,
)
from crac.report.tables import escape_markdown, printable

CARD_FILE = "README.md"
_TASK = "token-classification"  # the hub has no task for coreference
_LANGUAGE = re.compile(r"[a-z]{2,3}")

_USE_MODEL = """\
A coreference model for crac. `MODEL` is this folder, or its id on the hub.

```sh
crac predict story.txt --model MODEL
```

```python
import crac

document = crac.load("MODEL").predict("Anna came. She sat.")
```"""

_USE_ADAPTER = """\
A coreference adapter for crac. `ADAPTER` is this folder, or its id on the hub. `MODEL`
is any model with the shared weights below; `default` names the bundled one.

```sh
crac adapter add ADAPTER --model MODEL --out my-model
crac predict story.txt --model my-model
```

```python
import crac

resolver = crac.load("MODEL")
resolver.add_adapter("ADAPTER")
```"""

_USE_LIBRARY = """\
The `adapters` library opens its encoder part, which gives vectors and no coreference:

```python
import adapters

encoder = crac.load_encoder("MODEL")
adapters.init(encoder)
encoder.load_adapter("ADAPTER", use_safetensors=True, set_active=True)
```"""


def describe_run(
    folder: Path,
    earlier: Provenance | None,
    files: Mapping[str, TreebankFiles],
    describe_teaching: Callable[[], Teaching | None] = lambda: None,
) -> None:
    """Give a finished run its provenance and its card. What it has already stays as it is."""
    provenance = read_provenance(folder, shared_fingerprint(folder))
    if provenance is None:
        provenance = after_run(folder, earlier, files, describe_teaching())
        if ((joint := folder / "stages/joint") / MODEL_FILE).is_file():
            after_joint_stage(provenance, joint).write(joint)
        provenance.write(folder)
    if not (folder / CARD_FILE).exists():
        write_card(folder, Overview.of_model(folder, provenance))


def write_card(folder: Path, overview: Overview) -> None:
    metadata = yaml.safe_dump(_metadata(overview), sort_keys=False, allow_unicode=True, width=1000)
    facts = (f"- **{key}:** {escape_markdown(value)}" for key, value in overview.facts().items())
    blocks = [
        f"---\n{metadata}---",
        f"# {escape_markdown(overview.provenance.name)}",
        _USE_ADAPTER if overview.is_adapter else _USE_MODEL,
        *([_USE_LIBRARY] if overview.has_library_files else []),
        "\n".join(facts),
        "## Terms",
        *map(escape_markdown, overview.terms()),
    ]
    for table in overview.tables():
        grid = [replace(table, title="", notes=()).to_markdown().strip()] if table.rows else []
        blocks += [f"## {table.title}", *grid, *map(escape_markdown, table.notes)]
    blocks.append(f"Keep `{PROVENANCE_FILE}` with the weights: it passes these credits on.")
    write_text(folder / CARD_FILE, "\n\n".join(blocks) + "\n")


def _metadata(overview: Overview) -> dict[str, Any]:
    provenance = overview.provenance
    metadata: dict[str, Any] = {
        "license": provenance.licence,
        "language": list(filter(_LANGUAGE.fullmatch, overview.languages)),
        "library_name": "crac",
        "pipeline_tag": _TASK,
        "tags": ["coreference-resolution", *["adapter-transformers"] * overview.has_library_files],
    }
    starts = [training.start for training in reversed(provenance.trainings)]
    candidates = (provenance.base, *starts, overview.pretrained)
    if base := next((one for one in candidates if one and one.is_on_hub), None):
        relation = "adapter" if overview.is_adapter else "finetune"
        metadata |= {"base_model": without_revision(base.name), "base_model_relation": relation}
    if provenance.scores:
        results = [
            {
                "task": {"type": _TASK, "name": "Coreference resolution"},
                "dataset": {
                    "name": printable(name),
                    "type": re.sub(r"[^\w.-]", "_", name, flags=re.ASCII),
                    "split": printable(score.estimate),
                },
                "metrics": [{"type": "f1", "name": "CoNLL F1", "value": score.conll}],
            }
            for name, score in provenance.scores.items()
        ]
        index = [{"name": printable(provenance.name), "results": results}]
        metadata |= {"metrics": ["f1"], "model-index": index}
    return {key: value for key, value in metadata.items() if value}
