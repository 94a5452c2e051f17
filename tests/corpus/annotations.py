"""One model-written annotation of a text, as each tool would export it."""

import json
import re

TEXT = "Anna 😀 met the Berlin-based baker.\nShe paid him. Tom left."
MENTIONS = ["Anna", "She", "the Berlin-based baker", "him", "Berlin", "Tom"]
LINKS = [(1, 0), (3, 2)]
ENTITIES = [["Anna", "She"], ["the Berlin-based baker", "him"], ["Berlin"], ["Tom"]]

TSV = """#FORMAT=WebAnno TSV 3.3
#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType


#Text=Anna 😀 met the Berlin-based baker.
1-1\t0-4\tAnna\tanaphoric->1-1\tnam[1]\t
1-2\t5-7\t😀\t_\t_\t
1-3\t8-11\tmet\t_\t_\t
1-4\t12-15\tthe\t*->2-1\t*[2]\t
1-5\t16-28\tBerlin-based\t*->2-1|*->3-1\t*[2]|*[3]\t
1-5.1\t16-22\tBerlin\t*->3-1\t*[3]\t
1-6\t29-34\tbaker\t*->2-1\t*[2]\t
1-7\t34-35\t.\t_\t_\t

#Text=She paid him.
2-1\t36-39\tShe\t*->1-2\t*[1]\t
2-2\t40-44\tpaid\t_\t_\t
2-3\t45-48\thim\t*->2-2\t*[2]\t
2-4\t48-49\t.\t_\t_\t

#Text=Tom left.
3-1\t50-53\tTom\t*->4-1\t*[4]\t
3-2\t54-58\tleft\t_\t_\t
3-3\t58-59\t.\t_\t_\t
"""


def code_points(text):
    return len(text)


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def span(text, mention, count=code_points):
    start = text.index(mention)
    return [count(text[:start]), count(text[:start] + mention)]


def line(text=TEXT, entities=ENTITIES, **more):
    offsets = [[span(text, mention) for mention in entity] for entity in entities]
    return {"text": text, "cluster_offsets": offsets, **more}


def brat(text=TEXT, count=code_points):
    spans = (f"Mention {' '.join(map(str, span(text, m, count)))}\t{m}" for m in MENTIONS)
    lines = [f"T{number}\t{own}" for number, own in enumerate(spans)]
    lines += [f"R{a}\tCoreference Arg1:T{a} Arg2:T{b}\t" for a, b in LINKS]
    return "\n".join(lines) + "\n"


def region(id, text, mention, label="Mention", count=code_points):
    start, end = span(text, mention, count)
    value = {"start": start, "end": end, "text": mention, "labels": [label]}
    return {"id": id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def relation(one, other, *labels):
    return {"type": "relation", "from_id": one, "to_id": other, "labels": list(labels)}


def results(text=TEXT, count=code_points):
    regions = [region(f"r{n}", text, mention, count=count) for n, mention in enumerate(MENTIONS)]
    return regions + [relation(f"r{a}", f"r{b}") for a, b in LINKS]


def task(result=None, text=TEXT, id=1, **more):
    annotations = [{"id": 1, "result": results(text) if result is None else result}]
    return {"id": id, "annotations": annotations, "predictions": [], "data": {"text": text}, **more}


def files(format):
    return {
        "jsonl": {"a.jsonl": json.dumps(line()) + "\n"},
        "brat": {"a.ann": brat(), "a.txt": TEXT},
        "webanno": {"a.tsv": TSV},
        "label-studio": {"a.json": json.dumps([task(results(count=utf16))], indent=1)},
    }[format]


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder


def entities(document):
    """The text of each mention, with ` ... ` for a gap."""

    def text(mention):
        marks = "".join("x" if n in mention.words else " " for n in range(mention.end))
        runs = (document.words[run.start() : run.end()] for run in re.finditer("x+", marks))
        return " ... ".join(document.text[r[0].offsets[0] : r[-1].offsets[1]] for r in runs)

    return [[text(mention) for mention in entity.mentions] for entity in document.entities]


def sentences(document):
    return [" ".join(w.form for w in document.words[s.start : s.end]) for s in document.sentences]
