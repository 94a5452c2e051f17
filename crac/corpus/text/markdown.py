"""The prose of a Markdown text, as a copy that keeps offsets into the original.

markdown-it gives lines for blocks, but no positions inside them. An added rule therefore notes
where each step of its inline parser starts.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import regex

from crac.corpus.text.edits import Copy, Edit
from crac.corpus.text.invisible import readable
from crac.corpus.text.turns import HEADING, ITEM
from crac.corpus.text.verbatim import PLACEHOLDER

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

FILLER = "\x03"
"""It takes the room of a link's target, so that a wrapped line stays as long as it was."""

_FRONT_MATTER = regex.compile(
    r"\A\s*+(---|\+\+\+) *\n(?=(?:#.*\n)*+[\w\"' -]+[:=])(?s:.*?)\n(?:\1|\.\.\.) *(?=\n|\Z)"
)
_EXTENSION = regex.compile(  # footnote marks, the boxes of task lists, and alerts
    r"(?m)^\[\^[^\]\s]{1,50}\]: *|\[\^[^\]\s]{1,50}\]|(?<=[-*+.] )\[[ xX]\] |(?<=> ?)\[![A-Z]+\]"
)
_MARKS = regex.compile(r"[*_~\\]*")
_TAG = regex.compile(r"<(/?)([A-Za-z][\w-]*)")
_HTML_CODE = ("code", "kbd", "samp", "tt", "var")
_HTML_HIDDEN = ("pre", "script", "style", "svg", "math", "textarea")
_HTML_INLINE = regex.compile("a|abbr|b|cite|del|em|font|i|ins|mark|q|s|small|span|strong|su[bp]|u")


def prose(copy: Copy) -> Copy:
    """Blocks are set apart by blank lines, and code inside a line becomes a placeholder."""
    copy = copy.sub(_FRONT_MATTER, "").sub(_EXTENSION, "")
    return copy.edit(_edits(copy.text))


def _edits(text: str) -> Iterator[Edit]:
    references: dict[str, Any] = {}
    tokens = _parser().parse(text, references)
    lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    position, reached, mark, previous = 0, 0, "", ""
    for token in tokens:
        mark = {"list_item_open": ITEM, "heading_open": HEADING}.get(token.type, mark)
        if token.type in ("inline", "html_block"):
            block = _located(
                token, text, lines, reached, is_cell=previous in ("th_open", "td_open")
            )
            gap = "\n\n" + mark
            for start, end, replacement in _pieces(block.text, references):
                start, end = block.origin(start, end)
                yield position, start, gap
                if replacement != text[start:end]:
                    yield start, end, replacement
                position, gap = end, ""
            reached, mark = block.ends[-1] if block.text else reached, ""
        previous = token.type
    yield position, len(text), ""


def _located(token: "Token", text: str, lines: Sequence[int], reached: int, is_cell: bool) -> Copy:
    """A block's content, which lacks the markers and indents at the start of its lines."""
    content = token.content.replace("|", "\\|") if is_cell else token.content
    parts, places = [], []
    for number, line in enumerate(content.rstrip("\n").split("\n"), (token.map or [0])[0]):
        part, start, end = line.strip(), max(lines[number], reached), lines[number + 1] - 1
        start = text.find(part, start, end) if is_cell else text.rfind(part, start, end)
        if part and start >= 0:
            parts.append(part)
            places += [*range(start, start + len(part)), end]
    places = places[:-1]
    return Copy("\n".join(parts), places, [place + 1 for place in places])


def _pieces(text: str, references: dict[str, Any]) -> Iterator[Edit]:
    """The stretches of a block that are read, each with what it reads as."""
    tokens = _parser().inline.parse(text, _parser(), references, [])
    position, has_target = 0, False
    closer, opened = None, 0  # of the autolink or HTML element that is being skipped
    for token in tokens:
        if token.type == "position":
            if has_target and not closer:
                yield position, token.meta["at"], FILLER * (token.meta["at"] - position)
            position, has_target = token.meta["at"], False
            continue
        start, position = _span(token, text, position)
        name = _element(token)
        if closer:
            if name == closer:
                yield opened, position, " " if name[1:] in _HTML_HIDDEN else PLACEHOLDER
                closer = None
        elif name in ("autolink", *_HTML_CODE, *_HTML_HIDDEN) and token.content[-2:] != "/>":
            closer, opened = f"/{name}", start
        elif token.type in ("link_close", "image"):
            has_target = True
        elif start < position:
            yield start, position, _reading(token, name)


def _span(token: "Token", text: str, position: int) -> tuple[int, int]:
    """Where a token is that the parser found at `position`. That of mere markup is empty."""
    if token.type == "code_inline":
        closing = regex.compile(f"(?<!`){token.markup}(?!`)")
        return position, closing.search(text, position + len(token.markup)).end()
    if token.markup == "autolink":
        return position, position if token.nesting > 0 else text.index(">", position) + 1
    spelling = {
        "text": token.content,
        "html_inline": token.content,
        "text_special": token.markup,
        "softbreak": "\n",
        "hardbreak": "\n",
    }.get(token.type, "")
    # Only emphasis marks can come first. The text of an autolink is decoded, and is not needed.
    start = position if text.startswith(spelling, position) else _MARKS.match(text, position).end()
    while start > position and not text.startswith(spelling, start):
        start -= 1
    return (start, start + len(spelling)) if text.startswith(spelling, start) else (start, start)


def _element(token: "Token") -> str:
    """The name of the HTML element or autolink that a token opens, or closes with a slash."""
    if token.markup == "autolink":
        return "autolink" if token.nesting > 0 else "/autolink"
    tag = _TAG.match(token.content) if token.type == "html_inline" else None
    return tag[1] + tag[2].lower() if tag else ""


def _reading(token: "Token", element: str) -> str:
    if token.type == "code_inline":
        return PLACEHOLDER
    if token.type == "html_inline":
        is_inline = not element or _HTML_INLINE.fullmatch(element.lstrip("/"))
        return "" if is_inline else "\n\n" if _is_block(element.lstrip("/")) else " "
    if token.type == "text_special":
        return readable(token.content).text
    return token.content or "\n"


def _is_block(element: str) -> bool:
    from markdown_it.common.html_blocks import block_names

    return element == "br" or element in block_names


def _note_position(state: "StateInline", silent: bool) -> bool:
    if not silent:
        state.push("position", "", 0).meta["at"] = state.pos
    return False


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": True})
    parser.core.ruler.enableOnly(["block"])
    parser.inline.ruler.before("text", "position", _note_position)
    parser.inline.ruler2.disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser
