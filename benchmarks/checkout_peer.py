"""For speed.py: times the library of whichever checkout is on PYTHONPATH, once for each request."""

import json
import sys
import time

import crac

resolver = crac.load(precision=sys.argv[1])
for line in sys.stdin:
    request = json.loads(line)
    start = time.perf_counter()
    list(resolver.predict_many(request["texts"], treebank=request["treebank"]))
    print(time.perf_counter() - start, flush=True)
