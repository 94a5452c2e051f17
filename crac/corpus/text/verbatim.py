"""Code, URLs, e-mail addresses and paths in plain text. Each becomes one PLACEHOLDER."""

import regex

from crac.corpus.text.edits import Copy
from crac.corpus.text.scripts import UNSPACED

PLACEHOLDER = "\ufffc"

_W = rf"[\w--{UNSPACED}]"
_PART = rf"[{_W}.+%@~$-]"
# A URL ends before the punctuation of its sentence, and before a bracket that it did not open.
_INNER = rf"[^\s\x00-\x1f<>\"`()\[\]“”‘«»\u3000-\u303f\uff00-\uff65{UNSPACED}]"
_REST = (
    rf"(?:{_INNER}|\({_INNER}*+\)|\[{_INNER}*+\]|(?<=[/=]){UNSPACED}++)*"
    r"(?<![.,;:!?'’*_…|])"
)
_DOMAINS = """
    com org net edu gov int info biz io ai app dev co me tv xyz eu uk us ca au nz ie in de at ch fr
    be es cat it nl pt br mx ar no se dk fi pl cz sk si hu lt lv ee ro gr tr ru ua рф cn jp kr tw
"""
_URL = rf"(?:[A-Za-z][A-Za-z0-9+]{{1,20}}://|www\.(?=\w)|mailto:(?=\w)|git@[\w.]++:){_REST}"
_EMAIL = rf"{_W}[{_W}.+%-]*+(?:'[{_W}.+%-]++)?@[{_W}-]++(?:\.[{_W}-]++)+"
_COMPANY = r"\p{Lu}[\w-]*+\.[a-z]++(?![:?#.]\w|/)"  # `Amazon.com` is a name.
_DOMAIN = (
    rf"(?!{_COMPANY})"
    rf"(?!\w\.(?!com?\b|\w+\.\w))(?:(?:[{_W}-]++\.)+(?:{'|'.join(_DOMAINS.split())})|localhost(?=:\d))"
    rf"(?![{_W}-]|\.\w)(?::\d++)?(?:(?=[/?#]\w|/){_REST})?"
)
_PATH = (
    rf"(?<![\w)\]<])(?:~|\.\.?)?/\.?(?=\p{{L}}|\w++/){_W}{_REST}"
    rf"|(?:[A-Za-z]:|\\|\.\.?|%\w+%)\\{_W}{_REST}"
    rf"|(?=[\p{{Ll}}._]|[{_PART}/]*+(?<=\.[a-z]{{1,5}}\.?))(?:{_PART}++[/\\])++"
    rf"(?:{_PART}*{_W}\.[a-z][a-z0-9]{{0,4}}\b|(?<=/{_PART}++/)(?:{_PART}*{_W})?|(?!\S))"
)
_CODE = (
    r"(?<![\p{Latin}\d`])(?:`(?:[^`\n]|\n(?!\s*\n)){1,500}+(?:(?<!\s)`|`(?!\w))"
    r"|(?P<ticks>`{2,3})(?!`)(?:(?!'').){1,500}?(?P=ticks))(?!`)"
)
_MARKUP = (
    r"(?<=\])\((?:[^()\s]|\([^()\s]*+\)){1,2000}+(?: \"[^\"\n]{0,200}\")?\)"
    r"|(?<=[^\d\s]\])\[[\w -]{1,50}\]|(?<![^\n])\[[\w -]{1,50}\]: +(?=\S*[/.#]\w)\S++"
    r"|<\w++ [\w-]++=[^<>\n]{1,2000}+>|\{\{[^{}\n]{1,200}+\}\}|\$\$[^$]{1,2000}+\$\$"
)
_ADDRESS = regex.compile(rf"(?V1){_URL}|{_EMAIL}")
_VERBATIM = regex.compile(
    rf"(?V1){_CODE}|{_MARKUP}|(?<![A-Za-z0-9]){_URL}"
    rf"|(?<![{_PART}/\\])(?:{_EMAIL}|{_DOMAIN}|{_PATH})"
)
_SIGN = regex.compile(r"[`/\\@\]<{$]|[.:]\w")
_FENCE = regex.compile(
    r"(?m)^[ \t>]*+(?:(?:[-*+]|\d+\.) +)?"
    r"(?:(?P<fence>`{3,}+)[^`\n]*+|(?P<fence>~~~)(?:\w++|(?<!\S\n~~~)) *)$"
    r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+ *$|\Z)"
)


def hide_verbatim(copy: Copy) -> Copy:
    """A fenced block of code leaves no word at all."""
    if not _SIGN.search(copy.text) and "~~~" not in copy.text:
        return copy
    return copy.sub(_FENCE, "\n\n").sub(_VERBATIM, PLACEHOLDER)


def is_address(token: str) -> bool:
    """Whether it is a URL or an e-mail address."""
    return len(token) > 4 and not token.isalpha() and bool(_ADDRESS.fullmatch(token))
