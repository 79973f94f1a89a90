"""Two open collections of simple German, fetched from their owners at fixed commits."""

import csv
import io
import re
from collections.abc import Iterator

from stage_lab.corpus.download import fetch, fetch_joined
from stage_lab.files import read_json

KLEXIKON = "dennlinger/klexikon/c909f38794b244c2d55d5b0037755390c56c9610/data"
KLEXIKON_TITLES_SHA256 = "75e65e9ef4608c48eb4a73adce74a41eebde0193ee6468aaff68215c410a9ad4"
KLEXIKON_ARTICLES_SHA256 = "e1e493c90246d86b90a30b872d761ffb52e742bd2a1329e51fb751848de82895"
DEPLAIN = (
    "rstodden/DEPlain/1713f30113023995300e0d97790fd3b7d8047dbd/B__Document-level_Corpus/"
    "DEplain-web-doc/auto/open/sentence-split/all.csv"
)
DEPLAIN_SHA256 = "5f2485c718b26ea5aa9926943d1e32fa5ed5599e97d6411e2ea329b83670a2d3"
# A model that learns from a text is passed on under CC BY-SA.
OPEN_LICENCES = ("CC BY ", "CC BY-SA ")


def klexikon() -> Iterator[str]:
    """An encyclopedia for children, collected by Aumiller and Gertz (2022). CC BY-SA."""
    articles = read_json(fetch(f"{KLEXIKON}/articles.json", KLEXIKON_TITLES_SHA256))
    names = [re.sub("[ /]", "_", article["title"]) + ".txt" for article in articles]
    joined = fetch_joined(f"{KLEXIKON}/raw/klexikon", names, KLEXIKON_ARTICLES_SHA256)
    return (line for line in joined.read_text("utf-8").splitlines() if not line.startswith("="))


def deplain() -> Iterator[str]:
    """The simple side of DEPlain-web, collected by Stodden, Momen and Kallmeyer (2023)."""
    for row in csv.DictReader(io.StringIO(fetch(DEPLAIN, DEPLAIN_SHA256).read_text("utf-8"))):
        if row["license"].startswith(OPEN_LICENCES):
            yield from row["simplification"].split("|||")
