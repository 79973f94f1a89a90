"""Small inputs, most of them after public bug reports against other checkers and converters."""

import json
from pathlib import Path

import pytest

from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_document
from stage_lab.documents.sentences.reading import read_in_batches

FOLDER = Path(__file__).with_name("cases")
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]


def sentences(document):
    return [reading.text for batch in read_in_batches([document]) for reading in batch]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_cases(case):
    if "file" in case:
        saved = [(FOLDER / case["file"]).read_bytes()]
    else:
        windows = case["content"].replace("\n", "\r\n")
        saved = [case["content"].encode(), *map(windows.encode, ("utf-8-sig", "utf-16", "cp1252"))]
    for data in saved:
        found = sentences(read_document(data, f"a{case['suffix']}"))
        assert [" ".join(sentence.split()) for sentence in found] == case["sentences"]


# Each sentence stands in ⟦ ⟧.
NEED_VERBS = [
    # Lines with a verb each.
    "⟦Anna kauft Brot⟧\n⟦Tom kocht Suppe⟧\n⟦Ali deckt den Tisch⟧",
    "⟦Wir kaufen ein⟧\n⟦Anna kocht gern⟧\n⟦Tom lacht⟧",
    "⟦Sie lesen viel⟧\n⟦Sie schreiben gern⟧\n⟦Sie lernen schnell⟧",
    "⟦wir lesen ein Buch⟧\n⟦wir malen ein Bild⟧\n⟦wir singen ein Lied⟧",
    "⟦Der Kurs ist kostenlos⟧\n⟦Kinder dürfen mitkommen⟧\n⟦Hunde müssen draußen bleiben⟧",
    "⟦Rufen Sie uns an⟧\n⟦Kommen Sie vorbei⟧\n⟦Schreiben Sie uns⟧",
    "⟦Die Sonne scheint⟧\n⟦Vögel singen⟧\n⟦Kinder spielen im Garten⟧",
    "⟦Anna hat Hunger⟧\n⟦Tom kocht⟧\n⟦Ali hilft⟧",
    "⟦Das Amt ist offen⟧\n⟦Frau Meier berät Sie⟧\n⟦Herr Kaya hilft beim Antrag⟧",
    "⟦Wir können helfen⟧\n⟦Eltern bekommen Geld.⟧",
    # Lines that complete the one above.
    "⟦Sie können im Rathaus\nAnträge abgeben.⟧",
    "⟦Wir haben den Kindern\nBücher geschenkt.⟧",
    "⟦Die Stadt hat\nFamilien mit Kindern\nGeld gegeben.⟧",
    "⟦Anna kauft am Montag\nBrot und geht nach Hause.⟧",
    "⟦Anna kauft am Montag\nBrot, weil sie Hunger hat.⟧",
    "⟦Wir wissen, dass viele Menschen\nHilfe brauchen.⟧",
    "⟦Heute können\nwir schwimmen gehen.⟧",
    "⟦Morgen bekommen\nSie Geld.⟧",
    "⟦Im Rathaus bekommen Familien\nHilfe beim Antrag\nRat bei Sorgen.⟧",
    "⟦Tom lacht, und die neue\nLehrerin gibt Anna ein Buch.⟧",
    "⟦Anna hebt das ganze\nKorn auf.⟧",
    "⟦Wenn ein Mensch\nHilfe braucht, kommen wir.⟧",
    "⟦Das\nAmt hilft Ihnen.⟧",
    "⟦Anna kauft Brot⟧\n⟦Seite 2⟧",
    "⟦Der neue Ausweis⟧\n⟦Kinder brauchen keinen.⟧",
    # Numbers.
    "⟦Der Kurs ist ab 16.⟧ ⟦Jugendliche brauchen eine Erlaubnis.⟧",
    "⟦Rufen Sie die 112.⟧ ⟦Ärzte helfen Ihnen.⟧",
    "⟦Nehmen Sie die 42.⟧ ⟦Busse fahren jede Stunde.⟧",
    "⟦Wir sind zu 3.⟧ ⟦Anna kommt später.⟧",
    "⟦Herr Kaya wurde 2. Bürgermeister von Ulm.⟧",
    "⟦Anna ist 14. Präsidentin vom Verein.⟧",
    "⟦Das gilt ab 12. Schuljahr für alle.⟧",
    "⟦Er hat die 3. Runde erreicht.⟧",
    "⟦Wir rufen zum 3. Mal: Tom steht auf.⟧",
    "⟦Die 110. Sitzung beginnt.⟧",
    "⟦Der 1. FC Köln spielt.⟧",
    "⟦Wir wissen, wer die 3. Runde gewinnt.⟧",
    "⟦Tom ist 18.⟧ ⟦Herzlichen Glückwunsch!⟧",
    "⟦Wir sind in Raum 3.⟧ ⟦Hilfe gibt es dort.⟧",
    "⟦Wir feiern im Mai 25. Jubiläum.⟧",
    # Letters.
    "⟦Wir brauchen Plan B.⟧ ⟦Anna hat eine Idee.⟧",
    "⟦Kreuzen Sie an bei A.⟧ ⟦Kinder brauchen das nicht.⟧",
    "⟦Das sagt Anna M. Meier aus Ulm.⟧",
    "⟦Anna M. Meier wohnt hier.⟧",
    "⟦Der König hieß Ludwig II.⟧ ⟦Touristen besuchen sein Schloss.⟧",
    "⟦Wir sind der Lebenshilfe e. V.⟧ ⟦Eltern haben uns gegründet.⟧",
    "⟦Wir besuchen den Lebenshilfe e. V. Berlin.⟧",
    # Abbreviations.
    "⟦Es gibt techn. Hilfen und öffentl. Busse.⟧ ⟦Wir haben tgl. Sprechstunde.⟧",
    "⟦Sie brauchen eine schriftl.\nErlaubnis.⟧",
    "⟦Sie zahlen 20 Euro mtl.⟧ ⟦Kinder zahlen nichts.⟧",
    "⟦Die medizin. Hilfe ist frei.⟧",
    "⟦Das ist eine gesetzl. Betreuerin.⟧ ⟦Sie hilft ehrenamtl. im Verein.⟧",
    "⟦Lesen Sie Ziff. 4 und S. 12 im Heft.⟧",
    "⟦Das ist eine neue Art.⟧ ⟦3 Tiere leben im Zoo.⟧",
    "⟦Es gibt Brot, Obst etc.\nfür alle Gäste.⟧",
    "⟦Es gibt Brot, Obst usw.⟧\n⟦Kinder essen umsonst.⟧",
    "⟦Wir laufen 5 km.⟧ ⟦Anna läuft mit.⟧",
    "⟦Das ist Karl.⟧ ⟦Karl fühlt sich wohl.⟧ ⟦Anna auch.⟧",
    "⟦Wir essen eine Brezn.⟧ ⟦Wir lesen das Dirndl.⟧ ⟦Anna lacht.⟧",
    # Quotations, and missing blanks.
    "⟦Wir lesen das Heft „Wer hilft mir?“ Band 2.⟧",
    "⟦Der Kurs »Mach mit!« Teil 1 beginnt heute.⟧",
    "⟦Tom fragt „Wie geht es?“⟧ ⟦Anna lacht laut.⟧",
    "⟦Es ist 9 Uhr.⟧⟦Wir sind da!⟧⟦Kommst du?⟧⟦Ja.⟧⟦Gut.⟧",
    "⟦Das war 2024.⟧⟦Heute ist es anders.⟧",
    "⟦Tom sagt: „Ja.“⟧⟦Anna geht.⟧",
    "⟦Wir essen z.B.Brot bei Dr.Meier in St.Gallen am 9.Mai.⟧",
    "⟦Schreiben Sie an Anna.Meier@amt.de heute.⟧",
]


@pytest.mark.parametrize("marked", NEED_VERBS)
def test_ends_that_the_verbs_tell(marked):
    expected = [part.partition("⟧")[0] for part in marked.split("⟦")[1:]]
    assert sentences(Document.plain(marked.replace("⟦", "").replace("⟧", ""))) == expected
