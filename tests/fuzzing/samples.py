"""Small, valid, model-written files, which the fuzzer damages. Each target is one parser's."""

import json

from tests.corpus import annotations


def _tabbed(text):
    lines = text.lstrip("\n").split("\n")
    return "\n".join(line if line[:1] == "#" else "\t".join(line.split()) for line in lines)


def _lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


CONLLU = _tabbed("""
# newdoc id = a
# global.Entity = eid-etype-head-other
# sent_id = a-1
# speaker = Kim
# addressee = Jo
# text = Anna ging zum Arzt.
1   Anna Anna   PROPN _ Case=Nom 2 nsubj 2:nsubj Entity=(e1-person-1)
2   ging gehen  VERB  _ _        0 root  0:root  _
3-4 zum  _      _     _ _        _ _     _       _
3   zu   zu     ADP   _ _        5 case  5:case  _
4   dem  der    DET   _ _        5 det   5:det   Entity=(e2--2
5   Arzt Arzt   NOUN  _ _        2 obl   2:obl   Entity=e2)|SpaceAfter=No
6   .    _      PUNCT _ _        2 punct 2:punct SpacesAfter=\\n

# sent_id = a-2
# text = Einen sah alten
0.1 _     _     PRON _ _ _ _    2:nsubj Entity=(e1--1)
1   Einen ein   DET  _ _ 3 det  3:det   Entity=(e2[1/2]--2)
2   sah   sehen VERB _ _ 0 root 0:root  Bridge=e1<e2
2.1 ihn   _     PRON _ _ _ _    2:obj   Entity=(e4--2
3   alten alt   ADJ  _ _ 2 obj  2:obj   Entity=(e2[2/2]--2)e4)

# newdoc id = b
# global.Entity = eid-etype-head-other
# sent_id = b-1
1 Er    _ X _ _ 0 root _ Entity=(e3--1(e5--1)
2 lacht _ X _ _ 1 dep  _ Entity=e3)

""")

BRACKETS = "# global.Entity = eid-etype-head-other\n" + "".join(
    f"{number}\tw\t_\t_\t_\t_\t_\t_\t_\tEntity={value}\n"
    for number, value in enumerate(
        ["(e1--2(e2[1/3]--1)", "(e1--1)(e3--1", "e1)(e2[2/3]--1", "e2[2/3])e3)", "(e2[3/3]--2)"], 1
    )
)

ONTONOTES = """#begin document (a/b); part 000
a/b 0 0 Her PRP$ * - - - Kim * (1|(2)
a/b 0 1 dog NN * - - - Kim * 1)

a/b 0 0 It PRP * - - - Jo * (1)
a/b 0 1 ran VBD * - - - Jo * -

#end document
#begin document (a/b); part 001
a/b\t1\t0\tAnna\t_\t(3)
a/b\t1\t1\tsat\t_\t

#end document
"""
SEMEVAL = "#begin document d\n1\tIhr\tx\t(5|(7)\n2\tHund\tx\t5)\n\n1\tEr\tx\t(5)\n#end document\n"

WORDS = {
    "doc_key": "d",
    "sentences": [["Old", "Anna", "came"], [], ["She", "left", "."]],
    "speakers": [["A", "A", "A"], [], ["-", "-", "-"]],
    "clusters": [[[3, 3], [0, 1]], [[1, 2]]],
    "cluster_heads": [[3, 1], [1]],
}
PREDICTED = WORDS | {
    "text": "Old Anna came\nShe left.",
    "language": "en",
    "cluster_offsets": [[[14, 17], [0, 8]], [[4, 13]]],
    "cluster_texts": [["She", "Old Anna"], ["Anna came"]],
    "cluster_confidences": [[0.5, 1.0], [0.25]],
    "resolved_text": "x",
}
MARKED_UP = {
    "text": "**Anna** ran `x y`.",
    "sentences": [["Anna", "ran", "`x y`", "."]],
    "cluster_offsets": [[[2, 6]]],
}
SPOKEN = {"id": 7, "text": "I came. I sat.\n\nYou left", "speakers": ["A", None], "meta": {"n": 1}}

LLM_TEXT = """Anna|[e1] ging zu dem|[e2 Arzt|e2] . Einen|[e2] sah ##|[e1] ##ihn|[e4 alten|e4]
Er|[e1,[e2] lacht|e1]
"""
LLM_JSON = [
    {
        "doc_id": "a",
        "tokens": ["Anna", "ging", "zum", "Arzt", ".", "Einen", "sah", "##", "alten"],
        "clusters_token_offsets": [[[0, 0], [7, 7]], [[2, 3], [5, 8]]],
        "clusters_text_mentions": [["Anna", "##"], ["zum Arzt", "Einen sah ## alten"]],
    },
    {"doc_id": "b", "tokens": ["Er", "lacht"], "clusters_token_offsets": None},
]

BRAT = annotations.brat() + (
    "T7\tEntity_1 0 4;11 14\tAnna the\nT8\tPay 39 43\tpaid\nE1\tPay:T8 Agent:T1\n"
    "A1\tcluster T5 7\n*\tCoref T4 T5\n#1\tAnnotatorNotes T1\tA note\nN1\tRef T1 db:1\tAnna\n"
)

RELATIONS = """#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Mention|cluster|ROLE_webanno.custom.Mention:of_Link|webanno.custom.Mention
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Mention


#Text=Her dog\\_s ran
#Text=It sat
1-1\t0-3\tHer\t*[1]|7[2]\t*[1]|*[2]\t*\t_\t_\t
1-2\t4-9\tdog\\_s\t*[1]\t*[1]\t*\t_\t_\t
1-2.1\t4-7\tdog\t7[3]\t*[3]\t*\t_\t_\t
1-3\t10-13\tran\t_\t_\t_\t_\t_\t
1-4\t14-16\tIt\t*\t*\t*\tanaphoric\t1-1[1_0]\t
1-5\t17-20\tsat\t_\t_\t_\t_\t_\t
"""
CLAUSES = """#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.Mention|label

#Text=小明昨天去了北京看他的朋友
1-1\t0-13\t小明昨天去了北京看他的朋友\tE1|E1[2]\t
1-1.1\t0-2\t小明\tE1\t
1-1.2\t9-10\t他\tE1[2]\t
"""

TASKS = [
    annotations.task(),
    {"id": 2, "data": {"doc": {"body": "He sat."}, "language": "en"}, "annotations": []},
]

MARKDOWN = """---
title: A
---
# Anna's *guide*

Anna wrote `code` and [a **link**](http://a.com "t") to <b>him</b>.[^1] She\\* left &amp; ran.\\
See <https://a.com/b>, ![it](a.png) and [this][r] or <code>x</code> ~~too~~.

> - [x] Tom: I came.
>   1. Jo: You sat.

| a | b \\| c |
|---|---|
| He | `it` |

```py
x = 1
```
<div><p>She <script>x</script>came.</p><!-- no --></div>

[r]: /a
[^1]: A note.
"""

TURNS = """Ana: I bought a boat. It leaks.
Dr. Lee (laughing): Sell it, e.g. at 5 p.m. to J. R. Roe. Ana: Never!

[10:02] bob: i want it, see www.a.com/b?c or a@b.org
- **User:** «Is it mine?» `x = 1`
12/30/24, 9:15 PM - ~ Jo: you said ... 3. Mai
"""
PROSE = """A Title

Mr. Li didn't come to the U.S. office, although the others had waited for him
all day. "Go!" she said (twice). He left 👨‍👩‍👧 at ./a/b.txt.

1. First item
2. 他说：“我来了。”她走了。 彼は来た。 เขา มา แล้ว เธอไป
"""

PASSAGES = """# A comment
[1 Tom] met [2 [1 his] aunt] at [the *gate of [the park]].\\n[2 She] waved.
[1 Acme Inc]. sold [1 its] boat.
"""

GROUPS = """version: 1
groups:
  west: &west {en_gum: 1.0, "de_potsdamcc": 0.5}
  north:
    no_bokmaalnarc: 1e-1  # a comment
  ? east
  : {ru_rucor: !!float 2}
"""
ALIASES = "version: &a 0x1\ngroups:\n  a: &b {}\n  b:\n    <<: [*b]\n    c: *a\n    d: >\n      2\n"
RECIPE = """version: 2
seed: 7
stages: [joint, tune]
joint: &joint {head_rate: 1e-4, windows: 2}
tune:
  <<: *joint
  epochs: ${joint.windows}
"""

SAMPLES = {
    "conllu": [{"a.conllu": CONLLU}],
    "brackets": [{"a.conllu": BRACKETS}],
    "conll2012": [{"a.conll": ONTONOTES}, {"a.conll": SEMEVAL}],
    "jsonl-words": [{"a.jsonl": _lines(WORDS)}, {"a.jsonl": _lines(PREDICTED)}],
    "jsonl-text": [
        {"a.jsonl": _lines(annotations.line(language="en"))},
        {"a.jsonl": _lines(SPOKEN, MARKED_UP)},
    ],
    "llm-text": [{"a.txt": LLM_TEXT, "skeleton.conllu": CONLLU}],
    "llm-json": [{"a.json": json.dumps(LLM_JSON), "skeleton.conllu": CONLLU}],
    "brat": [{"a.ann": BRAT, "a.txt": annotations.TEXT}],
    "webanno": [{"a.tsv": text} for text in (annotations.TSV, RELATIONS, CLAUSES)],
    "label-studio": [{"a.json": json.dumps(TASKS, ensure_ascii=False)}],
    "markdown": [{"a.md": MARKDOWN}],
    "text": [{"a.txt": TURNS}, {"a.txt": PROSE}],
    "passages": [{"a.txt": PASSAGES}],
    "yaml": [{"a.yaml": GROUPS}, {"a.yaml": ALIASES}],
    "recipe": [{"a.yaml": RECIPE}],
}
"""For each target, sets of files. The first file is the one that is read."""
