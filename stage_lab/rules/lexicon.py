"""The closed word classes that the rules need, in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Adjectives that count, point or compare rather than describe. Matched without their ending.
QUANTIFIERS = _words(
    "viel wenig mehr mehrer einig manch all ganz halb verschieden unterschiedlich bestimmt ander "
    "eigen gleich selb weiter einzeln einzig gesamt zahlreich meist erst zweit dritt letzt nächst "
    "sogenannt genannt folgend ähnlich solch beid ungefähr genau richtig"
)
# Adverbs of time, place and manner that narrow a statement. Any other adverb is a filler.
NARROWING_ADVERBS = _words(
    "gestern vorgestern morgen übermorgen morgens mittags abends nachts draußen drinnen gerne gern"
)
# Words that the tagger takes for adverbial adjectives, but that are fillers or vague times.
FILLERS = _words(
    "häufig selten ständig regelmäßig früh spät wirklich eigentlich natürlich einfach ziemlich "
    "wahrscheinlich vielleicht plötzlich endlich gut lang lange kurz gemeinsam gegenseitig allein"
)
MONTHS = _words(
    "januar februar märz april mai juni juli august september oktober november dezember"
)
YEAR_OR_DAY = re.compile(r"(1\d|20)\d\d\.?|\d\d?\.\d\d?\.(\d\d){0,2}\.?")
# Nouns that make a filler or a vague time of their prepositional phrase: "zum Beispiel".
FORMULA_NOUNS = _words("beispiel allem anderem teil deutsch englisch glück")
# A date adds nothing to these where it is all that the clause says.
EXISTENCE_VERBS = _words("geboren gibt gab gegeben existiert")
COPULAS = _words("ist sind war waren sein bin bist seid gewesen")
# "Das heißt", "Manche sagen": a subject and a verb that only lead in to the statement.
OPENER_SUBJECTS = _words("das dies manche man")
OPENER_VERBS = _words("heißt heisst bedeutet sagen sagt")
