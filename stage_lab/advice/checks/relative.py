"""A relative clause. It mostly says who is meant, which a cut would lose, so no rewrite."""

from stage_lab.advice.rule import Construction, Message

RULE = Construction(
    id="relative",
    name=Message("Relative clause", "Relativsatz"),
    level="split",
    rank=2,
    en="A relative clause describes a word; say that in a sentence of its own.",
    de="Ein Nebensatz beschreibt hier ein Wort. Schreiben Sie das in einem eigenen Satz.",
    pattern=(
        "Menschen, die schlecht sehen, bekommen Hilfe.",
        "Manche Menschen sehen schlecht.\nDiese Menschen bekommen Hilfe.",
    ),
    statements=lambda sentence: sentence.further("relative"),
    is_plain=True,
    examples={
        "Frau Berg, [die das Amt leitet], geht in Rente.": None,
        "Es gibt eine App, [die Texte vorliest].": None,
        "Wir helfen Kindern [die schlecht hören].": None,
        "Menschen, [die nicht gut sehen], bekommen Hilfe.": None,
        "Wir suchen einen Mitarbeiter, [der Englisch spricht].": None,
        "Sie bekommen einen Brief, [in dem alles steht].": None,
    },
)
