"""What the reports say, in English and in German."""

import locale
import os
from typing import Literal

from stage_lab.advice.levels import Level
from stage_lab.advice.rule_book import rules
from stage_lab.checker.findings import Finding
from stage_lab.checker.issues import Issue
from stage_lab.checker.reports.checked_file import Tally
from stage_lab.checker.reports.entries import Entry

Language = Literal["en", "de"]

EXCERPT = 100

_ENGLISH = {
    "title": "Easy Language check",
    "advice": "A finding is advice, and the model makes mistakes. Splitting can change the "
    "meaning: „nicht allein Alkohol trinken“ does not say „nicht Alkohol trinken“.",
    "statements": "{count} statements",
    "confidence": "confidence {percent}%",
    "none_flagged": "No findings.",
    "line": "Line",
    "sentence": "Sentence",
    "result": "Result",
    "level_split": "Split",
    "level_consider": "Consider",
    "level_note": "Note",
    "suggestion": "Suggestion",
    "sure_fix": "Sure fix",
    "grade": "Kind of fix",
    "grades": "A sure fix changes neither meaning nor grammar, and --fix applies it. "
    "A suggestion can change them, so read it before you take it.",
    "quoted": "“{words}”",
    "reason": "Reason",
    "at_fault": "Words",
    "rule": "Rule",
    "example": "Example",
    "before": "Before",
    "after": "After",
    "repeats": "Further places with the same words: {count}.",
    "fixed": "{name}: written. Fixes in it: {count}.",
    "suggestions_left": "Suggestions that are left for you to read and accept: {count}.",
    "unplaced": "{name}: the fix for “{words}” cannot be placed safely; make it by hand",
    "sign_off": "What was checked",
    "findings": "Findings",
    "minor": "Minor",
    "partly_checked": "not checked in every file",
    "accepted": "Accepted",
    "in_accepted": "{count} in accepted sentences",
    "max_statements": "up to {count} statements allowed",
    "max_words": "up to {count} words allowed",
    "max_letters": "up to {count} letters allowed",
    # Places
    "document": "Document",
    "standard_input": "Text",
    "page": "Page",
    "heading": "Heading",
    "part": "Part",
    "under": "under “{heading}”",
    "part_table": "in a table",
    "part_header": "in the header",
    "part_footer": "in the footer",
    "part_note": "in a footnote or endnote",
    "part_text box": "in a text box",
    # The overview
    "overview": "Overview",
    "checked_on": "Checked on",
    "date": "%Y-%m-%d",
    "sentences": "Sentences",
    "notes": "Notes",
    "total": "Total",
    "tally": "Sentences: {sentences}. Split: {split}. Consider: {consider}. Notes: {note}. "
    "Headings and fragments: {fragments}.",
    "meaning_split": "The sentence has a further clause.",
    "meaning_consider": "This breaks a rule of Easy Language, and is probably hard to read.",
    "meaning_note": "This is often fine, or the rule books differ on it.",
    "only_level": "This report shows findings from the level “{level}” up.",
    "fold_minor": "Minor findings ({count})",
    "fold_others": "Sentences with only minor findings ({count})",
    "not_printed": "Sentences with only minor findings, which are not printed: {count}.",
    "scope": "No program checks idioms, whether one thing keeps one word, unclear pronouns, "
    "pictures, type, layout or the content. "
    "No tool replaces a review by readers with learning difficulties.",
    "notes_not_shown": "Notes not shown: {count}. See them with --level note.",
    # Files that were not checked
    "error": "Error",
    "not_checked": "Not checked",
    "no_sentences": "only headings and fragments, so no sentence was checked",
    "nothing_checked": "give a file with whole sentences as normal text; a scan needs text "
    "recognition (OCR) first, and preformatted text another paragraph style",
    "missing_file": "no such file or folder; check the path",
    "closed_file": "the file cannot be opened; check its path and permissions",
    "closed_folder": "the folder cannot be opened; check its permissions",
    "empty_folder": "no text, Markdown, HTML, .docx, .odt or PDF file in this folder; name another",
    "bad_settings": "not checked, as its stage-lab.toml has a mistake; correct that file",
}

_GERMAN = {
    "title": "Prüfung auf Leichte Sprache",
    "advice": "Jeder Hinweis ist nur ein Rat, und das Modell macht Fehler. Das Teilen kann den "
    "Sinn ändern: „nicht allein Alkohol trinken“ heißt nicht „nicht Alkohol trinken“.",
    "statements": "{count} Aussagen",
    "confidence": "Sicherheit {percent}\u00a0%",
    "none_flagged": "Es gibt keine Hinweise.",
    "line": "Zeile",
    "sentence": "Satz",
    "result": "Ergebnis",
    "level_split": "Teilen",
    "level_consider": "Prüfen",
    "level_note": "Anmerkung",
    "suggestion": "Vorschlag",
    "sure_fix": "Sichere Korrektur",
    "grade": "Art der Korrektur",
    "grades": "Eine sichere Korrektur ändert weder Sinn noch Grammatik. Nur sie macht --fix von "
    "selbst. Ein Vorschlag kann beides ändern. Lesen Sie ihn darum genau.",
    "quoted": "„{words}“",
    "reason": "Grund",
    "at_fault": "Stelle",
    "rule": "Regel",
    "example": "Beispiel",
    "before": "Vorher",
    "after": "Nachher",
    "repeats": "Weitere Stellen mit denselben Wörtern: {count}.",
    "fixed": "{name}: Die Kopie ist fertig. Änderungen: {count}.",
    "suggestions_left": "Vorschläge, die Sie selbst lesen und übernehmen müssen: {count}.",
    "unplaced": "{name}: Bitte ändern Sie „{words}“ von Hand. Wir können es nicht sicher ändern.",
    "sign_off": "Das haben wir geprüft",
    "findings": "Hinweise",
    "minor": "Kleinere",
    "partly_checked": "nicht in jeder Datei geprüft",
    "accepted": "So gelassen",
    "in_accepted": "{count} in Sätzen, die so bleiben",
    "max_statements": "bis zu {count} Aussagen erlaubt",
    "max_words": "bis zu {count} Wörter erlaubt",
    "max_letters": "bis zu {count} Buchstaben erlaubt",
    "document": "Dokument",
    "standard_input": "Text",
    "page": "Seite",
    "heading": "Überschrift",
    "part": "Bereich",
    "under": "unter „{heading}“",
    "part_table": "in einer Tabelle",
    "part_header": "in der Kopfzeile",
    "part_footer": "in der Fußzeile",
    "part_note": "in einer Fußnote oder Endnote",
    "part_text box": "in einem Textfeld",
    "overview": "Überblick",
    "checked_on": "Geprüft am",
    "date": "%d.%m.%Y",
    "sentences": "Sätze",
    "notes": "Anmerkungen",
    "total": "Zusammen",
    "tally": "Sätze: {sentences}. Teilen: {split}. Prüfen: {consider}. Anmerkungen: {note}. "
    "Überschriften und Satzteile: {fragments}.",
    "meaning_split": "In dem Satz steckt ein weiterer Satz.",
    "meaning_consider": "Die Stelle verstößt gegen eine Regel. Sie ist wohl schwer zu lesen.",
    "meaning_note": "Das ist oft in Ordnung. Oder die Regelwerke sind sich nicht einig.",
    "only_level": "Dieser Bericht zeigt Hinweise ab der Stufe „{level}“.",
    "fold_minor": "Kleinere Hinweise ({count})",
    "fold_others": "Sätze mit nur kleineren Hinweisen ({count})",
    "not_printed": "Nicht gedruckte Sätze mit nur kleineren Hinweisen: {count}.",
    "scope": "Das prüft kein Programm: Redewendungen, gleiche Wörter für gleiche Dinge, unklare "
    "Fürwörter, Bilder, Schrift, Gestaltung und Inhalt. "
    "Kein Programm ersetzt die Prüfung durch Menschen mit Lernschwierigkeiten.",
    "notes_not_shown": "Nicht gezeigte Anmerkungen: {count}. Sie sehen sie mit --level note.",
    "error": "Fehler",
    "not_checked": "Nicht geprüft",
    "no_sentences": "Wir haben nur Überschriften und Satzteile gefunden und keinen Satz geprüft.",
    "nothing_checked": "Wählen Sie eine Datei mit ganzen Sätzen. Ein Scan braucht zuerst eine "
    "Texterkennung (OCR). Vorformatierter Text braucht eine andere Absatzvorlage.",
    "missing_file": "Diese Datei oder diesen Ordner gibt es nicht. Prüfen Sie den Namen.",
    "closed_file": "Die Datei lässt sich nicht öffnen. Prüfen Sie den Namen und die Rechte.",
    "closed_folder": "Der Ordner lässt sich nicht öffnen. Prüfen Sie die Rechte.",
    "empty_folder": "In diesem Ordner gibt es keine Text-, Markdown-, HTML-, .docx-, .odt- oder "
    "PDF-Datei. Wählen Sie einen anderen Ordner.",
    "bad_settings": "Die Datei stage-lab.toml hat einen Fehler. Darum haben wir nichts geprüft. "
    "Korrigieren Sie stage-lab.toml.",
}

WORDING = {"en": _ENGLISH, "de": _GERMAN}


def system_language() -> Language:
    """Windows has none of the variables, and calls its locale "German_Germany"."""
    variables = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    return "de" if name.lower().startswith(("de", "german")) else "en"


def model_count(entry: Entry, language: Language) -> str:
    """As in "3 statements, confidence 97%". Only beside a sentence's first issue about them."""
    finding = entry.finding
    if not (entry.leads_statements and finding.flagged and finding.count):
        return ""
    words = WORDING[language]
    count = words["statements"].format(count=finding.count)
    if finding.confidence is None:
        return count
    percent = min(99, round(100 * finding.confidence))  # Rounding must not promise certainty.
    return f"{count}, {words['confidence'].format(percent=percent)}"


def message(entry: Entry, language: Language) -> str:
    text = entry.issue.explain(language)
    if not entry.repeats:
        return text
    return f"{text} {WORDING[language]['repeats'].format(count=entry.repeats)}"


def example(issue: Issue) -> str:
    """The rule's worked example in one line."""
    return " → ".join(" ".join(text.split()) for text in issue.pattern)


def rule_name(issue: Issue, language: Language) -> str:
    return rules()[issue.rule].name.said_in(language)


def quoted_words(entry: Entry, language: Language) -> str:
    words = excerpt(entry.finding, entry.words)
    return words and WORDING[language]["quoted"].format(words=words)


def grade(issue: Issue, language: Language) -> str:
    """What its fix is called."""
    return WORDING[language]["sure_fix" if issue.sure else "suggestion"]


def level_name(level: Level, language: Language) -> str:
    return WORDING[language][f"level_{level}"]


def tally_line(tally: Tally, language: Language) -> str:
    words = WORDING[language]
    line = words["tally"].format(**tally._asdict())
    return f"{line} {words['accepted']}: {tally.accepted}." if tally.accepted else line


def excerpt(finding: Finding, text: str) -> str:
    """Only the start of what is quoted from a sentence that is too long to judge."""
    return f"{text[:EXCERPT]} …" if finding.count is None and len(text) > EXCERPT else text


def landmarks(finding: Finding, language: Language, with_line: bool = False) -> str:
    """As in "Page 2, under “Kosten”, in a table". Empty if none is known."""
    words = WORDING[language]
    known = [
        with_line and f"{words['line']} {finding.line}",
        finding.page and f"{words['page']} {finding.page}",
        finding.heading and words["under"].format(heading=finding.heading),
        finding.part and words[f"part_{finding.part}"],
    ]
    return ", ".join(text for text in known if text)
