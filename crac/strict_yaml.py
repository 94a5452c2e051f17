"""Reading YAML, and refusing what PyYAML would lose, misread or fail on."""

import re
from pathlib import Path
from typing import Any

import yaml

from crac.errors import InputError
from crac.source import Source, line_at

_MAX_DEPTH, _MAX_VALUES, _MAX_REFERENCES, _MAX_INTEGER = 30, 100_000, 10, 2**64
_INTEGER, _MERGE, _DATE = (f"tag:yaml.org,2002:{name}" for name in ("int", "merge", "timestamp"))
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")
_STRAY_SPACE = re.compile(r"(?:\A-?|:)[^\S \n]|\s\Z")  # as in YAML that was copied from a web page
_OCTAL = re.compile(r"[-+]?0[0-7_]+")


def read_yaml(path: Path) -> Any:
    return parse_yaml("\n".join(Source.from_path(path).read_lines()), path)


def parse_yaml(text: str, source: object) -> Any:
    """`source` is what an error calls the text."""
    try:
        return _Loader(text, source).get_single_data()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        problem = f"{error.context}, " * str(error.problem).startswith(("but", "second"))
        raise InputError(source, line, f"not YAML: {problem}{error.problem!s:.200}") from None
    except yaml.reader.ReaderError as error:
        cause = f"not YAML: the character {text[error.position]!r} is not allowed"
        raise InputError(source, line_at(text, error.position), cause) from None


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


class _Loader(yaml.SafeLoader):
    def __init__(self, text: str, source: object) -> None:
        super().__init__(text)
        self._source, self._depth = source, 0
        self._extents: dict[yaml.Node, tuple[int, int]] = {}  # depth and size, aliases spelt out

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        """No setting is a date, so whatever looks like one stays a string."""
        tag = super().resolve(kind, value, implicit)
        return self.DEFAULT_SCALAR_TAG if tag == _DATE else tag

    def fetch_more_tokens(self) -> None:
        try:
            super().fetch_more_tokens()
        except (ValueError, OverflowError):  # from an escape such as \U99999999
            raise self._error(self.get_mark(), "not YAML: a number is out of range") from None

    def scan_plain(self) -> yaml.ScalarToken:
        token = super().scan_plain()
        if _STRAY_SPACE.search(token.value):
            cause = f"{_shown(token.value)} has a no-break or other special space; use plain ones"
            raise self._error(token.start_mark, cause)
        return token

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()
        self._depth += 1
        self._check_extent(event.start_mark, self._depth, 1)
        node = super().compose_node(parent, index)
        self._depth -= 1
        assert node
        if isinstance(event, yaml.AliasEvent):
            if node not in self._extents:
                raise self._error(event.start_mark, f"the alias *{event.anchor:.40} holds itself")
        elif isinstance(node, yaml.ScalarNode):
            self._check_scalar(node)
            self._extents[node] = 1, 1
        else:
            children = node.value
            if isinstance(node, yaml.MappingNode):
                self._check_keys([key for key, _ in node.value])
                children = [child for pair in node.value for child in pair]
            depth = 1 + max((self._extents[child][0] for child in children), default=0)
            size = 1 + sum(self._extents[child][1] for child in children)
            self._check_extent(node.start_mark, depth, size)
            self._extents[node] = depth, size
        return node

    def _check_extent(self, mark: Any, depth: int, size: int) -> None:
        if depth > _MAX_DEPTH:
            raise self._error(mark, f"values are nested more than {_MAX_DEPTH} deep")
        if size > _MAX_VALUES:
            raise self._error(mark, f"there are more than {_MAX_VALUES:,} values, counting aliases")

    def _check_scalar(self, node: yaml.ScalarNode) -> None:
        mark, text = node.start_mark, node.value
        shown = _shown(text)
        if _NO_CHARACTER.search(text):
            raise self._error(mark, f"{shown} holds a NUL or half a character")
        if text.count("${") > _MAX_REFERENCES:  # OmegaConf takes minutes to fail on a deep nest
            raise self._error(mark, f"{shown} has more than {_MAX_REFERENCES} references")
        if node.tag in (self.DEFAULT_SCALAR_TAG, _MERGE):
            return
        try:
            value = self.construct_object(node)
        except (ValueError, LookupError, OverflowError, AttributeError):
            cause = f"cannot read {shown} as {node.tag.rpartition(':')[2]:.40}"
            raise self._error(mark, cause) from None
        if node.tag == _INTEGER and abs(value) >= _MAX_INTEGER:
            raise self._error(mark, f"the number {shown} is too large")
        if node.tag == _INTEGER and _OCTAL.fullmatch(text) and abs(value) > 7:
            raise self._error(mark, f"YAML reads {shown} as {value}; leave out the leading zero")

    def _check_keys(self, keys: list[yaml.Node]) -> None:
        """Keys are the same by their spelling, or by their value, as `no` and `false` are."""
        seen: dict[object, yaml.Node] = {}
        for key in keys:
            if not isinstance(key, yaml.ScalarNode) or isinstance(
                value := self.constructed_objects.get(key, key.value), list | dict | set
            ):
                raise self._error(key.start_mark, "a key must be a name, not a list or a mapping")
            if first := seen.get(key.value) or seen.get(value):
                place = f"line {first.start_mark.line + 1}"
                place = "this line" if first.start_mark.line == key.start_mark.line else place
                cause = f"the key {_shown(key.value)} is written twice, first on {place}"
                raise self._error(key.start_mark, f"{cause}; keep one, or join the two")
            seen[key.value] = seen[value] = key

    def _error(self, mark: Any, cause: str) -> InputError:
        return InputError(self._source, mark.line + 1, cause)
