"""Why a writer's document cannot be read, in the two languages of the report and the page."""

from stage_lab.errors import StageLabError

REASONS = {
    "binary": {
        "en": "not a text, Markdown, HTML, .docx, .odt or PDF file; "
        "save it as one of these, text in UTF-8",
        "de": "Das ist keine Text-, Markdown-, HTML-, .docx-, .odt- oder PDF-Datei. "
        "Speichern Sie die Datei in einem dieser Formate, Text als UTF-8.",
    },
    "mixed_encoding": {
        "en": "line {line} is in an old or mixed encoding; "
        "type its umlauts and special characters again, and save the file in UTF-8",
        "de": "Zeile {line} hat eine alte oder gemischte Kodierung. Schreiben Sie dort die "
        "Umlaute und Sonderzeichen neu, und speichern Sie die Datei als UTF-8.",
    },
    "mac_or_dos": {
        "en": "in an old Mac or DOS encoding; save it in UTF-8",
        "de": "Die Datei hat eine alte Mac- oder DOS-Kodierung. Speichern Sie die Datei als UTF-8.",
    },
    "other_office": {
        "en": "an old, password-protected or other office format; "
        "save it as .docx without a password",
        "de": "Das Format ist alt, fremd oder mit einem Passwort geschützt. "
        "Speichern Sie die Datei ohne Passwort als .docx.",
    },
    "locked": {
        "en": "locked with a password; save a copy without one",
        "de": "Die Datei ist mit einem Passwort geschützt. Speichern Sie eine Kopie ohne Passwort.",
    },
    "scanned": {
        "en": "the PDF is scanned or holds only pictures, with no text layer; "
        "check the document it was made from, or run text recognition (OCR) on it",
        "de": "Die PDF-Datei ist gescannt oder enthält nur Bilder. "
        "Prüfen Sie das Original oder nutzen Sie zuerst eine Texterkennung (OCR).",
    },
    "damaged_pdf": {
        "en": "the PDF is damaged or incomplete; export or download it again",
        "de": "Die PDF-Datei ist beschädigt oder unvollständig. "
        "Exportieren Sie die Datei neu oder laden Sie sie neu herunter.",
    },
    "damaged_odt": {
        "en": "the OpenDocument file is damaged or incomplete; "
        "open it in LibreOffice and save it again as .odt",
        "de": "Die OpenDocument-Datei ist beschädigt oder unvollständig. "
        "Öffnen Sie die Datei in LibreOffice und speichern Sie sie neu als .odt.",
    },
    "not_docx": {
        "en": "comments can be written only into a Word file; save it as .docx",
        "de": "Kommentare können wir nur in Word-Dateien schreiben. "
        "Speichern Sie die Datei als .docx.",
    },
    "damaged_docx": {
        "en": "the Word file is damaged or incomplete; open it in Word and save it again as .docx",
        "de": "Die Word-Datei ist beschädigt oder unvollständig. "
        "Öffnen Sie die Datei in Word und speichern Sie sie neu als .docx.",
    },
    "open_markup": {
        "en": "the HTML tag, comment or script in line {line} never ends; close it",
        "de": "Das HTML-Element in Zeile {line} hat kein Ende. Schließen Sie es.",
    },
    "too_large": {
        "en": "larger than {megabytes} MB; split it, or save it without pictures",
        "de": "Die Datei ist größer als {megabytes} MB. "
        "Teilen Sie die Datei oder speichern Sie sie ohne Bilder.",
    },
    "too_large_unpacked": {
        "en": "its text unpacks to more than {megabytes} MB; split it into smaller documents",
        "de": "Der Text ist entpackt größer als {megabytes} MB. Teilen Sie das Dokument.",
    },
    "too_many_pages": {
        "en": "more than {pages} pages; split it into smaller documents",
        "de": "Das Dokument hat mehr als {pages} Seiten. Teilen Sie das Dokument.",
    },
    "too_deep": {
        "en": "lists, quotes or brackets are nested more than {depth} deep; flatten them",
        "de": "Listen, Zitate oder Klammern haben mehr als {depth} Ebenen. "
        "Nutzen Sie weniger Ebenen.",
    },
    "too_long_for_page": {
        "en": "more than {characters} characters; split it, or use stage-lab check",
        "de": "Der Text hat mehr als {characters} Zeichen. "
        "Teilen Sie den Text oder nutzen Sie stage-lab check.",
    },
}


class UnreadableFile(StageLabError):
    def __init__(self, name: str, reason: str, **details: int) -> None:
        super().__init__(name, reason)
        self.name, self.reason, self.details = name, reason, details

    def message(self, language: str) -> str:
        return f"{self.name}: {REASONS[self.reason][language].format(**self.details)}"

    def __str__(self) -> str:
        return self.message("en")
