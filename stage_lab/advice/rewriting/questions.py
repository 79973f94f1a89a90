"""Whether a condition may become a question: "Sie ziehen um? Dann …"."""

import re

from stage_lab.german.clauses import Clause

# Nobody should be asked these.
_GRAVE = re.compile(
    "(ver)?st[ei]rb(en|t|st)|[gv]er?storben|tot|tod(es.*)?|(ge)?töte[nt]|umkomm.*|unheilbar|"
    "krebs|fehlgeburt|suizid|selbstmord|vergewaltig.*|missbrauch.*|erblinde[nt]|verunglück.*"
)
# These are sure to come, so "wenn" tells when and not whether.
_CERTAIN = re.compile(
    "ende[nt]?|beendet|beginn(en|t)|anf[aä]ng(en|t)|aufhör(en|t)|abläuft|abgelaufen|vorbei|fertig|"
    "ankomm(en|t|st)|angekommen|zurückkomm(en|t)|aufwach(en|t|st)|aufsteh(en|t|st)|"
    "(auf|unter)geht|dunkel|hell|groß|volljährig|erwachsen|älter|ausgewachsen|reif|soweit|"
    "frühling|sommer|herbst|winter|abend|nacht|ferien|weihnachten"
)


def can_be_asked(clause: Clause, main: Clause) -> bool:
    texts = [word.text.lower() for word in clause.words]
    is_birthday = "alt" in texts and texts[-1] in ("wird", "werden", "wirst")
    is_temporal = texts[0] == "wenn" and (is_birthday or any(map(_CERTAIN.fullmatch, texts)))
    # Nobody asks themselves about their habits, or "man" about the meaning of a word.
    is_own = any(word.text.lower() in ("ich", "wir", "man") for word in clause.subject)
    defines = any(word.text == "man" for word in main.subject)
    return not (is_temporal or is_own or defines or any(map(_GRAVE.fullmatch, texts)))
