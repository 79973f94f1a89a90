"""An infinitive with "zu". It has no subject to start a sentence with, so there is no rewrite."""

from stage_lab.advice.rule import Construction, Message

RULE = Construction(
    id="infinitive",
    name=Message("Infinitive with “zu”", "Satzteil mit „zu“"),
    level="split",
    rank=3,
    en="The part with “zu” is a statement of its own; make it a sentence that says who does what.",
    de="Der Teil mit „zu“ ist eine eigene Aussage. Machen Sie daraus einen eigenen Satz.",
    pattern=(
        "Sie brauchen einen Ausweis, um zu wählen.",
        "Sie wollen wählen?\nDann brauchen Sie einen Ausweis.",
    ),
    statements=lambda sentence: sentence.further("infinitive"),
    is_plain=True,
    examples={
        "Sie brauchen einen Ausweis, [um zu wählen].": None,
        "Wir bitten Sie [das Formular auszufüllen].": None,
    },
    traps=("Obwohl das Amt am Freitag zu ist, können Sie anrufen.",),
)
