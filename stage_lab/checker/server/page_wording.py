"""What the page says, in English and in German."""

from collections.abc import Iterable

from stage_lab.checker.reports.wording import WORDING
from stage_lab.documents.notices import Notice

_AS_IN_REPORTS = (
    *("title", "suggestion", "none_flagged", "under", "statements", "example"),
    *("sign_off", "scope", "rule", "findings", "minor", "not_checked", "repeats"),
    *("sure_fix", "in_accepted", "standard_input"),
    *(key for key in WORDING["en"] if key.startswith(("level_", "part_"))),
)

_WORDS = {
    "other_language": ("Deutsch", "English"),
    "advice": (
        "A finding is advice, and the checker makes mistakes. A suggestion can change the "
        "meaning, so read it before you use it.",
        "Jeder Hinweis ist nur ein Rat, und das Programm macht Fehler. Ein Vorschlag kann den "
        "Sinn ändern. Lesen Sie jeden Vorschlag genau.",
    ),
    # The editor and its buttons
    "your_text": ("Your text", "Ihr Text"),
    "placeholder": (
        "Type or paste German text here, or drop a file.",
        "Schreiben Sie hier. Oder ziehen Sie eine Datei auf diese Seite.",
    ),
    "sheets": ("Open texts", "Offene Texte"),
    "new_text": ("New text", "Neuer Text"),
    "open": ("Open a file", "Datei öffnen"),
    "formats": (
        "Word, OpenDocument, PDF, HTML, Markdown or text",
        "Word, OpenDocument, PDF, HTML, Markdown oder Text",
    ),
    "next": ("Next finding", "Nächster Hinweis"),
    "undo": ("Undo", "Rückgängig"),
    "redo": ("Redo", "Wiederholen"),
    "search": ("Search", "Suchen"),
    "copy_text": ("Copy", "Kopieren"),
    "copied": ("Copied.", "Kopiert."),
    "copy_by_hand": (
        "The text is selected. Copy it with Ctrl+C.",
        "Der Text ist markiert. Kopieren Sie ihn mit Strg+C.",
    ),
    "clear_draft": ("Clear the draft", "Entwurf löschen"),
    "confirm_clear": (
        "Remove your text and all open files from this browser?",
        "Wollen Sie Ihren Text und alle offenen Dateien aus diesem Browser löschen?",
    ),
    "shortcuts": (
        "F8 goes to the next finding, and Shift+F8 back.",
        "F8 springt zum nächsten Hinweis, Umschalt+F8 zurück.",
    ),
    "draft": ("Your draft is kept in this browser.", "Ihr Entwurf bleibt in diesem Browser."),
    "limit": ("Statements allowed in a sentence", "Erlaubte Aussagen pro Satz"),
    # What a line is
    "kind_heading": ("Heading", "Überschrift"),
    "kind_item": ("List item", "Listenpunkt"),
    "kind_table": ("Cell", "Zelle"),
    "kind_note": ("Note", "Fußnote"),
    "kind_header": ("Header", "Kopfzeile"),
    "kind_footer": ("Footer", "Fußzeile"),
    "kind_text box": ("Text box", "Textfeld"),
    "kind_picture": ("Picture", "Bild"),
    "kind_page_break": ("Page break", "Seitenumbruch"),
    "blocks_stay": (
        "Headings, list items, cells and pictures stay apart. Save drops an emptied line.",
        "Überschriften, Listenpunkte, Zellen und Bilder bleiben getrennt. "
        "Eine geleerte Zeile fällt beim Speichern weg.",
    ),
    # Files
    "close": ("Close this text", "Diesen Text schließen"),
    "already_open": (
        "{name} is already open, with your changes.",
        "{name} ist schon offen, mit Ihren Änderungen.",
    ),
    "same_name": (
        "Another file of this name is open, so this one is called {name}.",
        "Eine andere Datei mit diesem Namen ist schon offen. Die neue heißt hier {name}.",
    ),
    "opened_late": (
        "{name} is now open. Choose it above the text.",
        "{name} ist jetzt offen. Sie können die Datei über dem Text wählen.",
    ),
    "confirm_original": (
        "A text called {name} is already open. Did it come from this very file? "
        "Then your changes can be saved into it. With Cancel, the file opens beside it.",
        "Ein Text mit dem Namen {name} ist schon offen. Kommt er aus genau dieser Datei? "
        "Dann können Sie Ihre Änderungen darin speichern. Mit Abbrechen öffnen Sie die Datei neu.",
    ),
    "both_kept": (
        "This text was also changed in another window. Both versions are kept.",
        "Sie haben den Text auch in einem anderen Fenster geändert. Beide Fassungen sind noch da.",
    ),
    "main_content": (
        "Only the main content was checked, without navigation, cookie notices and the like.",
        "Wir haben nur den Hauptinhalt geprüft, ohne Navigation, Cookie-Hinweise und Ähnliches.",
    ),
    "changed_meanwhile": (
        "The text has changed in the meantime. Please press the button again.",
        "Der Text hat sich inzwischen geändert. Bitte drücken Sie den Knopf noch einmal.",
    ),
    "confirm_close": (
        "Close {name}? Your changes to its text will be lost.",
        "Wollen Sie {name} schließen? Ihre Änderungen am Text gehen verloren.",
    ),
    "whole_page": ("Check the whole page", "Ganze Seite prüfen"),
    "html_source": (
        "This is HTML source, so only the text that a browser shows was checked.",
        "Das ist HTML-Quelltext. Wir haben nur den Text geprüft, den ein Browser zeigt.",
    ),
    # Saving
    "save": ("Save", "Speichern"),
    "copy_name": ("{stem}-checked", "{stem}-geprueft"),
    "saved": ("{name} is in your downloads.", "{name} ist in Ihren Downloads."),
    "save_how": (
        "How do you want to save the text?",
        "Wie wollen Sie den Text speichern?",
    ),
    "save_as_word": ("As a new Word file", "Als neue Word-Datei"),
    "save_as_text": ("As a text file", "Als Text-Datei"),
    "save_without": ("Save the file without these", "Datei ohne diese Änderungen speichern"),
    "cancel": ("Cancel", "Abbrechen"),
    "only_text": (
        "Your changes cannot go back into {name}. Only the text can be saved, as Word or text.",
        "Ihre Änderungen können nicht zurück in {name}. "
        "Sie können nur den Text speichern: als Word-Datei oder als Text-Datei.",
    ),
    "open_again": (
        "The draft holds only the text of {name}. Open the file again to save your changes in it.",
        "Der Entwurf enthält nur den Text von {name}. "
        "Öffnen Sie die Datei noch einmal. Dann können Sie Ihre Änderungen darin speichern.",
    ),
    "unplaced": (
        "These changes cannot be put into the file safely. Make them there by hand, "
        "or save the whole text as a new file.",
        "Diese Änderungen können wir nicht sicher in die Datei schreiben. "
        "Machen Sie die Änderungen dort von Hand. Oder speichern Sie den ganzen Text neu.",
    ),
    "unplaced_in_whole_page": (
        "These changes would be lost. Undo them first, and make them again afterwards.",
        "Diese Änderungen würden verloren gehen. Machen Sie die Änderungen erst rückgängig.",
    ),
    # Findings
    "filter": ("Show the findings of", "Hinweise zeigen für"),
    "without_minor": ("Without minor ones", "Ohne kleinere"),
    "with_minor": ("With minor ones", "Mit kleineren"),
    "better": ("Better", "Besser"),
    "by_hand": (
        "Please change this by hand, so that no markup or special character is lost.",
        "Bitte ändern Sie das von Hand. Sonst gehen Code oder besondere Zeichen verloren.",
    ),
    "apply_everywhere": ("Apply in all {count} places", "An allen {count} Stellen übernehmen"),
    "keep_term": ("Keep as a term", "Als Begriff behalten"),
    "accept_whole": ("Accept the whole sentence", "Ganzen Satz so lassen"),
    "switch_off": ("Switch the rule off", "Regel ausschalten"),
    "close_popup": ("Close", "Schließen"),
    "show_more": ("Show more ({count} left)", "Mehr zeigen (noch {count})"),
    "fold_choices": ("Your choices ({count})", "Ihre Entscheidungen ({count})"),
    "chosen_ignore": ("Rule switched off", "Regel ausgeschaltet"),
    "chosen_terms": ("Kept as a term", "Als Begriff behalten"),
    "chosen_accepted": ("Accepted as it is", "So gelassen"),
    "check_again": ("Check this again", "Wieder prüfen"),
    "for_everyone": (
        "To make these choices hold in every check, add them to stage-lab.toml:",
        "Soll das bei jeder Prüfung gelten? Dann gehört es in die Datei stage-lab.toml:",
    ),
    "copy_lines": ("Copy these lines", "Diese Zeilen kopieren"),
    "apply": ("Apply", "Übernehmen"),
    "accept": ("Accept as it is", "So lassen"),
    "show": ("Show in the text", "Im Text zeigen"),
    "in_settings": ("Accepted in stage-lab.toml", "Steht so in stage-lab.toml"),
    # Places
    "line": ("Line {line}", "Zeile {line}"),
    "page": ("Page {page}", "Seite {page}"),
    # Messages
    "no_sentences": (
        "No whole German sentence was found.",
        "Wir haben keinen ganzen deutschen Satz gefunden.",
    ),
    "not_german": (
        "Only German can be checked. Sentences that look like another language: {count}. "
        "The first is “{first}”",
        "Wir können nur Deutsch prüfen. Sätze, die nach einer anderen Sprache aussehen: {count}. "
        "Der erste ist „{first}“",
    ),
    "checking": ("Checking …", "Die Prüfung läuft …"),
    "summary": (
        "Sentences: {sentences}. To look at: {leading}. Minor: {minor}.",
        "Sätze: {sentences}. Hinweise: {leading}. Kleinere: {minor}.",
    ),
    "rules_off": ("Rules switched off: {off}.", "Ausgeschaltete Regeln: {off}."),
    "no_server": (
        "The checker does not answer. Start it again with: stage-lab serve. "
        "This page keeps trying.",
        "Das Programm antwortet nicht. Starten Sie es neu mit: stage-lab serve. "
        "Die Seite versucht es weiter.",
    ),
    "too_slow": (
        "The check takes too long. This page is trying again; a shorter text is quicker.",
        "Die Prüfung dauert zu lange. Die Seite versucht es noch einmal. "
        "Ein kürzerer Text geht schneller.",
    ),
    "failed": (
        "The check failed. The window that runs stage-lab serve says why.",
        "Die Prüfung ist fehlgeschlagen. Der Grund steht im Fenster von stage-lab serve.",
    ),
    "too_large": (
        "That is too large for this page. Split it, or use: stage-lab check",
        "Das ist zu groß für diese Seite. Teilen Sie es, oder nutzen Sie: stage-lab check",
    ),
    "unreadable": (
        "That cannot be opened. Choose a single file again.",
        "Das lässt sich nicht öffnen. Wählen Sie eine einzelne Datei neu.",
    ),
    "not_saved": (
        "This browser cannot keep the draft. Copy your text before you leave the page.",
        "Dieser Browser kann den Entwurf nicht speichern. Kopieren Sie Ihren Text, "
        "bevor Sie die Seite verlassen.",
    ),
    "no_script": ("This page needs JavaScript.", "Diese Seite braucht JavaScript."),
}

PAGE_WORDING = {
    language: {key: WORDING[language][key] for key in _AS_IN_REPORTS}
    | {key: texts[index] for key, texts in _WORDS.items()}
    for index, language in enumerate(("en", "de"))
}

# By CodeMirror's own English words.
SEARCH_PHRASES = {
    "en": {"next": "Next", "previous": "Back", "replace": "Replace", "replace all": "All"},
    "de": {
        "Find": "Suchen",
        "Replace": "Ersetzen durch",
        "next": "Weiter",
        "previous": "Zurück",
        "replace": "Ersetzen",
        "replace all": "Alle",
        "close": "Schließen",
        "current match": "Treffer",
        "on line": "in Zeile",
        "replaced match on line $": "In Zeile $ ersetzt",
        "replaced $ matches": "$ Stellen ersetzt",
    },
}


def in_both_languages(notices: Iterable[Notice]) -> list[dict[str, str]]:
    """The draft keeps them, and the writer may change the page's language."""
    return [
        {"reason": notice.reason, **{key: notice.message(key) for key in PAGE_WORDING}}
        for notice in notices
    ]
