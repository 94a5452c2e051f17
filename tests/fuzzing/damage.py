"""Seeded damage to a file: to its pieces, its lines, its JSON values or its bytes."""

import json
import re

_PIECE = re.compile(r"(?s)\d+|[^\W\d]+|.")
_SPACES = [*" \t\n\r\v\f\x1c\x85\xa0\u2003\u2028\u2029\u3000", "\n\n", "\r\n", "\r\r\n", "    "]
_CHARACTERS = [
    *"\1\2\3\x1b\xad\u0301\u200b\u200d\ufe0f\ufeff\ufffc\ufffd²٣İß他ก한😀",
    "🇩🇪",
    "e\u0301",
]
_MARKS = [
    *"_-*#|()[]{}<>=:;,./\\\"'`&!?~@$%+。：",
    "##",
    "->",
    "```",
    "](",
    "</",
    "<!--",
    "${",
    "<<",
]
_NUMBERS = ["0", "1", "2", "3", "9", "-1", "00", "0.1", "1.1", "1-2", "1e999", "9" * 10, "9" * 5000]
_WORDS = [
    *("", "null", "NaN", "Entity=", "SpaceAfter=No", "(e1--1", "e1)", "[1/2]", "|[e1", "|e1]"),
    *("# newdoc", "# sent_id = a", "#end document", "#begin document", "_part1", "#Text=", "T1"),
    *("\\ud83d", "\\u0000", "\\n", "\\r", "&#0;", "&#xd83d;", "&#10;", "&nbsp;", "<pre>", "<br>"),
    *("A: ", "Dr.", "http://", "*a", "&a ", "!!set ", "!!int ", "!!binary ", "2024-13-45", "???"),
]
_JUNK = [_SPACES, _CHARACTERS, _MARKS, _NUMBERS, _WORDS]
_VALUES = [None, True, False, 0, 1, -1, 2, 1.5, 10**30, 10**4000, float("nan"), "", " ", "auto"]
_VALUES += ["\ud83d", "a\0b", "\0", "a\nb", "\ufeff", "#", [], [[]], [[[]]], [None], [0, 0], {}]
_KEYS = ["text", "sentences", "speakers", "clusters", "cluster_offsets", "cluster_heads", "id"]
_KEYS += ["cluster_texts", "doc_key", "language", "ground_truth", "completions", "labels", "type"]


def damaged(text, rng):
    """The bytes of a file with one to eight faults; most have one or two."""
    for _ in range(rng.choice([1, 1, 1, 1, 2, 2, 3, 8])):
        is_json = text.startswith(('{"', '[{"')) and rng.random() < 0.75
        text = (_in_json if is_json else rng.choice([_in_pieces] * 4 + [_in_lines]))(text, rng)
    data = text.encode(errors="backslashreplace")
    return _in_bytes(data, rng) if rng.random() < 0.04 else data


def _junk(rng):
    junk = rng.choice(rng.choice(_JUNK))
    return junk * rng.choice([2, 3, 40, 1200]) if len(junk) < 9 and rng.random() < 0.06 else junk


def _in_pieces(text, rng):
    pieces = _PIECE.findall(text) or [""]
    at = rng.randrange(len(pieces))
    numbers = [n for n, piece in enumerate(pieces) if piece.isascii() and piece.isdigit()]
    match rng.randrange(7):
        case 0 if numbers:
            at = rng.choice(numbers)
            nearby = str(abs(int(pieces[at][:9]) + rng.choice([-2, -1, 1, 2])))
            pieces[at] = rng.choice([nearby, nearby, rng.choice(_NUMBERS)])
        case 1:
            del pieces[at : at + rng.choice([1, 1, 2, 5])]
        case 2:
            start = rng.randrange(len(pieces))
            pieces[at : at + rng.randrange(2)] = pieces[start : start + rng.choice([1, 1, 3, 8])]
        case 3:  # everywhere alike, so that ids and quotes still agree
            old, new = pieces[at], _junk(rng)[:40]
            pieces = [new if piece == old else piece for piece in pieces]
        case 4:
            pieces[at] = _junk(rng)
        case _:
            pieces.insert(at, _junk(rng))
    return "".join(pieces)


def _in_lines(text, rng):
    lines = text.split("\n")
    at, other = rng.randrange(len(lines)), rng.randrange(len(lines))
    match rng.randrange(6):
        case 0:
            del lines[at : at + rng.choice([1, 1, 4])]
        case 1:
            lines.insert(at, lines[other])
        case 2:
            lines[at], lines[other] = lines[other], lines[at]
        case 3:
            lines[at] = rng.choice([lines[at] + _junk(rng), _junk(rng) + lines[at]])
        case 4:
            cells, others = lines[at].split("\t"), lines[other].split("\t")
            column = rng.randrange(len(cells))
            cells[column] = rng.choice([_junk(rng), *others[column : column + 1]])
            lines[at] = "\t".join(cells)
        case _:
            return text[: rng.randint(0, len(text))]
    return "\n".join(lines)


def _in_json(text, rng):
    """The JSON stays valid, so that the damage reaches the code behind the parser."""
    lines = text.split("\n")
    at = rng.randrange(max(len(lines) - 1, 1))
    try:
        root = [json.loads(lines[at])]
        places = list(_places(root))
    except (ValueError, RecursionError):
        return _in_pieces(text, rng)
    (holder, key), (other, other_key) = rng.choice(places), rng.choice(places)
    texts = [(own, k) for own, k in places if isinstance(own[k], str)]
    value = json.loads(json.dumps(rng.choice([rng.choice(_VALUES), other[other_key]])))
    match rng.randrange(8):
        case 0 if holder is not root:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[rng.choice(_KEYS)] = value
        case 1 | 2 if isinstance(holder, list):
            holder.insert(key, value)
        case 3 | 4 if type(holder[key]) is int:
            holder[key] += rng.choice([-3, -1, 1, 2])
        case 3 | 4 | 5 | 6 if texts:
            holder, key = rng.choice(texts + [p for p in texts if p[1] == "text"] * 3)
            holder[key] = rng.choice(
                [_in_pieces(holder[key], rng), holder[key] + rng.choice("\0\ud83d")]
            )
        case _:
            holder[key] = value
    lines[at] = json.dumps(root[0], ensure_ascii=rng.random() < 0.5)
    return "\n".join(lines)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from _places(holder[key])


def _in_bytes(data, rng):
    at = rng.randint(0, len(data))
    return rng.choice(
        [
            data[:at] + rng.randbytes(rng.randint(1, 3)) + data[at + 1 :],
            data[:at].ljust(len(data), b"\0"),
            data.decode().encode(rng.choice(["utf-16", "utf-16-le", "utf-8-sig"])),
            data + data,
        ]
    )
