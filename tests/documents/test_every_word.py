"""For each reader: the sentences hold every visible word once, in order, at the right offsets."""

import html
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writer_files import docx, odt, paragraph, pdf, run, table, text_at

from stage_lab.documents.readers import read_document
from stage_lab.documents.sentences.passages import split_sentences
from stage_lab.types import LINE_BREAK

WORD = st.tuples(
    st.sampled_from(["Anna", "für", "große", "Sozial-Amt", "geht.", "wir,", "„Öl“", "A&O", "so:"]),
    st.sampled_from(["plain", "plain", "bold", "parted", "hidden"]),
)
LINES = st.lists(st.lists(WORD, min_size=1, max_size=4), min_size=1, max_size=3)
BLOCKS = st.lists(
    st.tuples(st.sampled_from(["p", "h", "item", "cell"]), LINES), min_size=1, max_size=8
)
ODT_HIDDEN = (
    '<style:style style:name="hidden" style:family="text">'
    '<style:text-properties text:display="none"/></style:style>'
)


def written(blocks, dresses, frames, line_end, blank=" ", escape=html.escape):
    def dressed(word, dress):
        return dresses[dress].format(escape(word), escape(word[:2]), escape(word[2:]))

    return "".join(
        frames[kind].format(line_end.join(blank.join(dressed(*w) for w in line) for line in lines))
        for kind, lines in blocks
    )


MARKUP = {
    "plain": "{}",
    "bold": "<b>{}</b>",
    "parted": "{1}<i>{2}</i>",
    "hidden": "<u hidden>{}</u>",
}


def as_text(blocks):
    dresses = dict.fromkeys(MARKUP, "{}") | {"hidden": "\u200b"}
    frames = {"p": "{}\r\n", "h": "{}\r\n\r\n", "item": "• {}\r\n", "cell": "\t{}\r\n"}
    return written(blocks, dresses, frames, "\r\n", escape=str).encode()


def as_markdown(blocks):
    frames = {"p": "> {}\n\n", "h": "# {}\n", "item": "- {}\n\n", "cell": "| {} |\n|-|\n\n"}
    return written(blocks, MARKUP | {"bold": "**{}**"}, frames, "<br>").encode()


def as_html(blocks):
    frames = {"p": "<p>{}", "h": "<h2>{}</h2>", "item": "<li>{}", "cell": "<table><td>{}</table>"}
    return written(blocks, MARKUP, frames, "<br>\n").encode()


def as_docx(blocks):
    dresses = {
        "plain": run("{}"),
        "bold": run("{}", "<w:b/>"),
        "parted": run("{1}") + f"<w:ins>{run('{2}')}</w:ins>",
        "hidden": run("{}", "<w:vanish/>"),
    }
    plain = "<w:p>{}</w:p>"
    styled = {
        kind: paragraph(style=style).replace("</w:p>", "{}</w:p>")
        for kind, style in (("h", "Eigene"), ("item", "Punkte"))
    }
    frames = {"p": plain, "cell": table([plain]), **styled}
    return docx(written(blocks, dresses, frames, "<w:r><w:br/></w:r>", run(" ")))


def as_odt(blocks):
    dresses = {
        **dict.fromkeys(("plain", "bold"), "{}"),
        "parted": "{1}<text:span>{2}</text:span>",
        "hidden": '<text:span text:style-name="hidden">{}</text:span>',
    }
    plain = "<text:p>{}</text:p>"
    frames = {
        "p": plain,
        "h": "<text:h>{}</text:h>",
        "item": f"<text:list><text:list-item>{plain}</text:list-item></text:list>",
        "cell": f"<table:table-row><table:table-cell>{plain}</table:table-cell></table:table-row>",
    }
    return odt(written(blocks, dresses, frames, "<text:line-break/>"), ODT_HIDDEN)


def as_pdf(blocks):
    rows = [
        (kind, " ".join(word for word, dress in line if dress != "hidden"))
        for kind, lines in blocks
        for line in lines
    ]
    drawn = [
        text_at(70, 150 + 24 * (n % 7), "• " * (kind == "item") + text, bold=kind == "h")
        for n, (kind, text) in enumerate(rows)
    ]
    return pdf(*(drawn[start : start + 7] for start in range(0, len(drawn) + 1, 7)))


WRITERS = {"txt": as_text, "md": as_markdown, "html": as_html}
WRITERS |= {"docx": as_docx, "odt": as_odt, "pdf": as_pdf}


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=20)
@given(BLOCKS)
def test_every_visible_word_once_in_order_and_in_place(suffix, blocks):
    lines = itertools.chain.from_iterable(lines for _, lines in blocks)
    visible = [word for line in lines for word, dress in line if dress != "hidden"]
    document = read_document(WRITERS[suffix](blocks), f"a.{suffix}")
    tokens = [t for p in split_sentences(document) for t in p.tokens if t.spelling != LINE_BREAK]
    assert [token.spelling for token in tokens] == visible
    ranges = [document.source_ranges(token.start, token.end) for token in tokens]
    sliced = ["".join(document.source[a:b] for a, b in word) for word in ranges]
    assert list(map(html.unescape, sliced)) == visible
    edges = [edge for word in ranges for pair in word for edge in pair]
    assert edges == sorted(edges)
