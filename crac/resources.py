"""Where the configs, the bundled models and the examples are, in a checkout or a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

CONF = _ROOT / "conf"
BUNDLED_MODEL = _ROOT / "adapters"
NAMED_MODELS = {name: _ROOT / "models" / name for name in ("large", "fast")}
"""The further bundled models. Any other folder beside them is a user's own."""
EXAMPLES = _PACKAGE / "examples"
