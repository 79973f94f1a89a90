"""The word lists that the rules need, in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Adjectives are listed without their ending.

# These count, order or point instead of describing.
QUANTIFIERS = _words(
    "viel wenig mehr mehrer einig manch all ganz halb verschieden unterschiedlich bestimmt ander "
    "eigen gleich selb weiter einzeln einzig gesamt zahlreich meist erst zweit dritt letzt nächst "
    "sogenannt genannt folgend ähnlich solch beid ungefähr genau richtig"
)
# These only grade their noun, as "sehr" grades an adjective.
GRADING_ADJECTIVES = _words("gut schlecht groß wichtig bekannt einfach leicht besonder")

# The tagger does not tell adverbs of manner from fillers, so they are known by ending or by list.
MANNER_ENDINGS = ("lich", "ig", "sam", "los", "voll")
NARROWING_ADVERBS = _words(
    "schnell laut leise gern gerne draußen drinnen "
    "gestern vorgestern morgen übermorgen morgens mittags abends nachts"
)
# Fillers and vague times that end like an adverb of manner.
FILLERS = _words(
    "häufig ständig regelmäßig gelegentlich wirklich eigentlich natürlich ziemlich völlig nämlich "
    "wahrscheinlich vermutlich tatsächlich schließlich plötzlich endlich gemeinsam gegenseitig"
)

MONTHS = _words(
    "januar februar märz april mai juni juli august september oktober november dezember"
)
YEAR_OR_DAY = re.compile(r"(1\d|20)\d\d\.?|\d\d?\.\d\d?\.(\d\d){0,2}\.?")

# What follows the preposition in a set phrase that is a filler: "zum Beispiel", "vor allem".
SET_PHRASE_ENDS = _words("beispiel allem anderem teil deutsch englisch glück")
# Nouns that say too little alone: "ein Wort für Geld" is one idea.
EMPTY_NOUNS = _words("wort sprache abkürzung name begriff zeichen teil sache ding zeit")
# Prepositions that give a direction when they take the accusative.
DIRECTIONS = _words("in an auf")

EXISTENCE_VERBS = _words("geboren gibt gab gegeben existiert")
# Verbs whose adjective is required: "Das macht müde."
LINKING_VERBS = _words("sein machen finden nennen heißen bedeuten")
OPENERS = frozenset({"das heißt", "das heisst", "das bedeutet", "manche sagen"})

# Common commands that are no noun as well.
IMPERATIVES = _words(
    "geh komm mach nimm gib lies sieh schau hör sag sprich schreib hilf iss trink bleib lass sei "
    "bring hol denk such zeig fahr wirf vergiss tut"
)
# What follows the verb of a command, and hardly ever the first noun of a heading.
AFTER_IMPERATIVE = _words(
    "bitte mal nicht mich mir dich dir uns euch sie es ihn ihm das die den dem ein eine einen "
    "kein keine keinen dein deine deinen deinem deiner mein meine meinen alle allen alles ich du"
)
