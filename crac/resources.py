"""Where the configs, the bundled models and the examples are, in a checkout or a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

CONF = _ROOT / "conf"
BUNDLED_MODEL = _ROOT / "adapters"
NAMED_MODELS = _ROOT / "models"
"""Each folder in it is a further bundled model."""
EXAMPLES = _PACKAGE / "examples"
