"""The suffixes that promise a format which we do not write.

It is a list of our own, since the system's differs between machines and has `.pl`, `.es` and the
like, which in a corpus mean languages.
"""

from pathlib import PurePath

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")

_KINDS = (
    "xlsx xlsm xls ods numbers csv tsv tab",  # tables
    "docx doc odt rtf pages pdf epub tex rst pptx ppt odp",  # documents
    "json geojson xml yaml yml toml ipynb rdf ttl",  # structured text
    "parquet arrow feather avro orc sqlite sqlite3 db sql h5 hdf5 pkl pickle npy npz rds",  # data
    "safetensors pth ckpt onnx spacy",  # models
    "gz bz2 xz zst lz4 tar tgz 7z rar zip",  # archives
    "png jpg jpeg gif svg",  # pictures
    "ann xmi tei tcf mmax naf conllup conllx cupt",  # other annotation
    "py sh js css",  # programs
)
_FOREIGN = {f".{suffix}" for kind in _KINDS for suffix in kind.split()} | {*PAGE_SUFFIXES}


def foreign_suffix(path: PurePath) -> str | None:
    """The suffix, if it is well known as something that none of our data formats is."""
    suffix = path.suffix.lower()
    return suffix if suffix in _FOREIGN else None
