import pytest
from writer_files import docx, odt, paragraph, pdf, run, sentences

from stage_lab.documents.office.docx_comments import Comment, with_comments
from stage_lab.documents.readers import read_document

RAISED_STYLE = (
    '<style:style style:name="Hoch" style:family="text">'
    '<style:text-properties style:text-position="33% 58%"/></style:style>'
)


def as_html(before, raised, after):
    return f"<p>{before}<sup>{raised}</sup>{after}".encode()


def as_docx(before, raised, after):
    return docx(paragraph(before, run(raised, '<w:vertAlign w:val="superscript"/>'), after))


def as_odt(before, raised, after):
    span = f'<text:span text:style-name="Hoch">{raised}</text:span>'
    return odt(f"<text:p>{before}{span}{after}</text:p>", RAISED_STYLE)


def as_pdf(*parts):
    before, raised, after = (f"<{part.encode('cp1252').hex()}> Tj" for part in parts)
    return pdf(
        [f"BT /F0 12 Tf 70 600 Td {before} /F0 7 Tf 4 Ts {raised} /F0 12 Tf 0 Ts {after} ET"]
    )


@pytest.mark.parametrize("write", [as_html, as_docx, as_odt, as_pdf])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Wir sind in Raum 3^2^.", ["Wir sind in Raum 3."]),
        ("Das gilt seit 2021.^1^ Es gilt für alle.", ["Das gilt seit 2021.", "Es gilt für alle."]),
        ("Das kostet 5 €^12)^.", ["Das kostet 5 €."]),
        ("Das Amt^1,2^ hilft.", ["Das Amt hilft."]),
        ("Das Amt^1 ^hilft.", ["Das Amt hilft."]),
        ("Das steht im SGB IX^ii^.", ["Das steht im SGB IX."]),
        ("Er kommt heim^2^, wenn er will.", ["Er kommt heim, wenn er will."]),
        ("Das Amt^*^ hilft.", ["Das Amt hilft."]),
        ("Der Raum hat 20 m^2^.", ["Der Raum hat 20 m²."]),
        ("Das sind 5cm^3^ Wasser.", ["Das sind 5cm³ Wasser."]),
        ("Wir öffnen um 9^30^ Uhr.", ["Wir öffnen um 9³⁰ Uhr."]),
        ("Das kostet 12^50^ €.", ["Das kostet 12⁵⁰ €."]),
        ("Die Dosis hat 10^6^ Keime.", ["Die Dosis hat 10⁶ Keime."]),
        ("Wir nutzen Marke^TM^ gern.", ["Wir nutzen MarkeTM gern."]),
    ],
)
def test_a_notes_mark_goes_and_other_raised_text_stays(write, typed, expected):
    assert sentences(read_document(write(*typed.split("^")), "a")) == expected


def test_a_raised_number_is_read_whole_where_a_comment_parts_its_run():
    data = as_docx("Wir öffnen um 9", "30", " Uhr.")
    parted = with_comments(data, [Comment(0, len("Wir öffnen um 93"), "Hinweis")])
    assert sentences(read_document(parted, "a")) == ["Wir öffnen um 9³⁰ Uhr."]
