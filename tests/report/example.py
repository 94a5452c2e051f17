"""A model-written, model-labelled story with most kinds of error. docs/report.png shows it."""

from tests.scoring.notation import parse

KEY = parse(
    """
    [1 Marta *Lind ] keeps [2 the *lighthouse on [3 Gull *Island ] ] .
    [4 A *letter ] reached [1 her ] today [4+ from [5 [1 her ] *brother ] ] .
    [5 He ] wants to visit [3 the *island ] and [5 ∅>8:nsubj ] paint [2 the old *tower ] .
    [1 The *keeper ] read [4 it ] as [6 the *ferry ] left port .
    [6 The little *boat ] would bring [5 him ] on Friday .
    """,
    "lighthouse",
)
RESPONSE = parse(
    """
    [1 Marta *Lind ] keeps [2 the *lighthouse ] on [3 Gull *Island ] .
    [4 A *letter ] reached [1 her ] today [4+ from [5 [1 her ] *brother ] ] .
    [5 He ] wants to visit [3 the *island ] and [5 ∅>8:nsubj ] paint the old tower .
    [7 The *keeper ] read [2 it ] as [6 the *ferry ] left [3 port ] .
    [6 The *little ] boat would bring [7 him ] on Friday .
    """,
    "lighthouse",
)
