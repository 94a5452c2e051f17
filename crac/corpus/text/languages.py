"""What a user means by the name of a language or of a treebank."""

import re
import unicodedata
from collections.abc import Collection
from difflib import SequenceMatcher, get_close_matches
from functools import cache, lru_cache
from typing import Any

from crac.corpus.catalog import language_of, load_treebanks
from crac.errors import CracError

AUTO = "auto"
"""In place of a language: detect it for each document."""

_UNDETERMINED = ("", "und", "mul", "mis", "zxx")
_TAG = re.compile(r"([a-z]{2,3})(?:[-_.@].*)?")
_LONG_NAME = 7  # from this length on, the name of a corpus may have two slips


def language_code(name: str | None, treebanks: Collection[str] = ()) -> str | None:
    """The code that CorefUD would use for a language's name, ISO 639 code or BCP 47 tag.

    `auto` gives AUTO, and a tag such as `und` None. The prefix of one of a model's `treebanks`
    is a language to that model, whatever else it may be.
    """
    folded = (name or "").strip().lower()
    if folded in (*_UNDETERMINED, AUTO):
        return AUTO if folded == AUTO else None
    for own in map(language_of, treebanks):
        if own.lower() in (folded, re.split("[-_]", folded)[0]):
            return own
    if code := _code(folded):
        return code
    raise CracError(f"{(name or '')[:60]!r} is no language{_suggestion(folded)}")


def leaves_language_open(name: object) -> bool:
    return name is None or str(name).strip().lower() in (*_UNDETERMINED, AUTO)


@lru_cache(maxsize=1024)
def treebank_language(treebank: str | None) -> str | None:
    """The language that a treebank's name begins with, as in `de_news`.

    `my_corpus` is not Burmese, nor `med_notes` Melpa: nearly any three letters are some code.
    """
    if not treebank:
        return None
    prefix = re.split("[-_]", language_of(treebank).lower())[0]
    if any(prefix == known.language for known in load_treebanks().values()):
        return prefix
    code = _from_tag(prefix)
    return code if code and len(code) == 2 and prefix != "my" else None


def check_treebank(name: str, treebanks: Collection[str] = ()) -> None:
    """Refuse a misspelling of a treebank in the catalog or in `treebanks`. New names pass."""
    known = {*treebanks, *load_treebanks()}
    if name in known:
        return
    if meant := sorted(other for other in known if _misspells(name, other)):
        nearest = get_close_matches(name.lower(), meant, n=1, cutoff=0)[0]
        raise CracError(f"{name!r} is no known treebank; did you mean {nearest}?")
    if name.isalpha() and len(name) > 3 and (code := _common_names().get(_plain(name))):
        raise CracError(f"{name!r} is no treebank, but the language {code}")


def _misspells(name: str, known: str) -> bool:
    if _plain(name) == _plain(known):
        return True
    prefix, corpus = ["", *re.split(r"[-_. ]", name, maxsplit=1)][-2:]
    corpus, meant = _plain(corpus), _plain(known.partition("_")[2] or known)
    language = _from_tag(prefix.lower())
    is_other_language = language and len(language) == 2 and language != treebank_language(known)
    is_version = corpus != meant and corpus.rstrip("0123456789") in (meant, f"{meant}v")
    if is_other_language or is_version:  # such as fr_parcorfull, or en_gum2
        return False
    if not language:  # with no language to go by, a short name is near to too many
        return corpus == meant or (len(meant) >= _LONG_NAME and _slips(corpus, meant) <= 2)
    is_cut_short = len(corpus) >= 4 and meant.startswith(corpus)
    return is_cut_short or _slips(corpus, meant) <= (2 if len(meant) >= _LONG_NAME else 1)


def _slips(typed: str, meant: str) -> int:
    """About how many letters are wrong, missing or extra. Swapping letters is one slip."""
    edits = SequenceMatcher(None, typed, meant).get_opcodes()
    count = sum(max(j - i, n - m) for kind, i, j, m, n in edits if kind != "equal")
    return count - (count > 0 and sorted(typed) == sorted(meant))


@lru_cache(maxsize=1024)
def _code(name: str) -> str | None:
    """A bare code comes before a name, as `ga` is also one; a name before a tag (`old-norse`)."""
    if re.fullmatch("[a-z]{2,3}", name):
        return _from_tag(name)
    code = _from_name(name) or _from_tag(name) or _from_name(name.partition("(")[0])
    return code or _common_names().get(_plain(name))


def _from_tag(tag: str) -> str | None:
    import langcodes

    match = _TAG.fullmatch(tag)
    if not match or match[1] in _UNDETERMINED or not langcodes.tag_is_valid(match[1]):
        return None
    code = langcodes.get(match[1]).prefer_macrolanguage().language
    return "no" if code in ("nb", "nn") else code


def _from_name(name: str) -> str | None:
    """`langcodes.find` would also take whatever begins with a name, such as `Germannn`."""
    from language_data.names import normalize_name

    key = normalize_name(unicodedata.normalize("NFC", name).encode(errors="replace").decode())
    tags = _names("en").get(key) or _names("und").get(key)
    return _from_tag(tags[0].decode().lower()) if tags else None


@cache
def _names(language: str) -> Any:
    """The names that all languages have in one language; with `und`, in any."""
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename(f"trie/{language}/name_to_language.marisa"))


@cache
def _common_names() -> dict[str, str]:
    """The English and native names of the languages with a two-letter code."""
    import langcodes

    tags = sorted({tag.decode() for _, tag in _names("en").items() if len(tag) == 2})
    return {
        _plain(name): _from_tag(tag) or tag
        for tag in tags
        for name in (langcodes.get(tag).autonym(), langcodes.get(tag).display_name())
    }


def _suggestion(name: str) -> str:
    import langcodes

    names = _common_names()
    code = next((names[close] for close in get_close_matches(_plain(name), names, n=1)), None)
    if re.fullmatch("[a-z]{2}", name):  # perhaps a country, such as cz or jp
        is_country = name[0] not in "qxz" and langcodes.tag_is_valid(f"und-{name}")
        code = langcodes.get(f"und-{name}").maximize().language if is_country else None
    if code is None:
        return "; give a name or a code, such as German or de, or auto"
    return f"; did you mean {langcodes.get(code).display_name()} ({_from_tag(code)})?"


def _plain(name: str) -> str:
    """Without case, accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
