"""A five-page brochure as a flat OpenDocument, with all that cuts into a PDF's sentences."""

from writer_files import ODF_NAMESPACES

DOT = "R0lGODlhAQABAIAAAAAAAICAgCwAAAAAAQABAAACAUwAOw=="
STYLES = """<office:styles>
<style:style style:name="Standard" style:family="paragraph">
  <style:paragraph-properties fo:margin-bottom="0.3cm" fo:line-height="130%"/>
  <style:text-properties fo:font-size="14pt" fo:language="de" fo:country="DE"/></style:style>
<style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"
  style:parent-style-name="Standard" style:default-outline-level="1">
  <style:paragraph-properties fo:keep-with-next="always"/>
  <style:text-properties fo:font-size="18pt" fo:font-weight="bold"/></style:style>
<style:style style:name="Caption" style:family="paragraph">
  <style:text-properties fo:font-size="11pt" fo:font-style="italic"/></style:style>
<style:style style:name="Footnote" style:family="paragraph">
  <style:text-properties fo:font-size="10pt"/></style:style>
<style:style style:name="Frame" style:family="graphic"/>
</office:styles><office:automatic-styles>
<style:style style:name="pale" style:family="paragraph">
  <style:text-properties fo:font-size="70pt" fo:color="#dddddd"/></style:style>
<style:style style:name="white" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:background-color="#003366"/>
  <style:text-properties fo:color="#ffffff"/></style:style>
<style:style style:name="behind" style:family="graphic"><style:graphic-properties draw:fill="none"
  draw:stroke="none" style:wrap="run-through" style:run-through="background"/></style:style>
<style:style style:name="float" style:family="graphic" style:parent-style-name="Frame">
  <style:graphic-properties style:wrap="none"
  style:vertical-pos="from-top" style:vertical-rel="paragraph" style:horizontal-pos="left"
  style:horizontal-rel="paragraph"
  style:flow-with-text="true" fo:margin-bottom="0.2cm"/></style:style>
<style:page-layout style:name="A4"><style:page-layout-properties fo:page-width="21cm"
  fo:page-height="29.7cm" fo:margin="2cm"><style:columns fo:column-count="2" fo:column-gap="1cm"/>
  </style:page-layout-properties></style:page-layout>
</office:automatic-styles><office:master-styles>
<style:master-page style:name="Standard" style:page-layout-name="A4"><style:header>
  <text:p text:style-name="Footnote">Stadt Ulm in Leichter Sprache<draw:frame
  text:anchor-type="paragraph" draw:style-name="behind" svg:width="16cm" svg:height="3cm"
  draw:transform="rotate(0.785) translate(2cm 17cm)"><draw:text-box>
  <text:p text:style-name="pale">ENTWURF</text:p></draw:text-box></draw:frame></text:p>
  </style:header></style:master-page></office:master-styles>"""
TOPICS = ["Park", "Markt", "Kurs", "Chor", "Garten", "Treff", "Verein", "Laden", "Hof", "Saal"]


def note(text):
    return (
        '<text:note text:note-class="footnote"><text:note-citation/><text:note-body>'
        f'<text:p text:style-name="Footnote">{text}</text:p></text:note-body></text:note>'
    )


def picture(caption):
    """As LibreOffice inserts a caption: a frame around it and the picture, within a paragraph."""
    return (
        '<draw:frame draw:style-name="float" text:anchor-type="char" svg:y="1.5cm" svg:width="7cm">'
        '<draw:text-box fo:min-height="3cm"><text:p text:style-name="Caption">'
        '<draw:frame draw:style-name="Frame" text:anchor-type="as-char" svg:width="7cm" '
        'svg:height="3cm"><draw:image>'
        f"<office:binary-data>{DOT}</office:binary-data></draw:image></draw:frame>{caption}"
        "</text:p></draw:text-box></draw:frame>"
    )


def chapter(number, topic):
    caption = (
        f"Bild {number}: Der {topic} im Sommer" if number % 2 else f"So sieht der {topic} aus."
    )
    paragraphs = [
        f"Den {topic} gibt es seit {2000 + number}.{note(f'Vorher war dort kein {topic}.')} "
        f"Er ist in Haus {number}{note('Dort ist eine Rampe, weil viele Gäste sie brauchen.')}.",
        f"{picture(caption)}Sie können mit Ihren Kindern und mit Ihren Freunden zum {topic} "
        "kommen, wenn Sie vorher bei der Stadt anrufen und einen Termin machen.",
        f"Der {topic} hat {number}00 Plätze,<text:line-break/>und alle sind barriere-frei.",
        f"Für die Fahrt mit dem Bus zum {topic} brauchen Sie ein 49-Euro-Ticket oder einen "
        "Schwerbehinderten-Ausweis, den Sie beim Sozial-Amt im Rathaus von Ulm bekommen.",
        f"Am Montag kauft Anna vor dem {topic} einen roten Schal für ihre kleine Schwester, und "
        "danach fährt sie mit dem Bus zu ihrer Oma nach Hause.",
    ]
    return (
        f'<text:h text:style-name="Heading_20_1" text:outline-level="1">Unser {topic}</text:h>'
        + "".join(f'<text:p text:style-name="Standard">{text}</text:p>' for text in paragraphs)
        + f'<text:p text:style-name="white">Der {topic} kostet nichts.</text:p>'
    )


def brochure(topics=TOPICS):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {ODF_NAMESPACES} '
        'office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">'
        f"{STYLES}<office:body><office:text>"
        f"{''.join(chapter(*numbered) for numbered in enumerate(topics, 1))}"
        "</office:text></office:body></office:document>"
    )
