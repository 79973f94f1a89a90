"""Word lists, in lower case."""

import re
from pathlib import Path


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def rows(name: str) -> list[list[str]]:
    """Those of a table in this package."""
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


# Adjectives are listed without their ending.
ADJECTIVE_ENDINGS = ("e", "em", "en", "er", "es")
ADJECTIVE_ENDING = re.compile(f"(?:{'|'.join(ADJECTIVE_ENDINGS)})$")

# These count, order or point instead of describing.
QUANTIFIERS = words(
    "viel wenig mehr mehrer einig manch all ganz halb verschieden unterschiedlich bestimmt ander "
    "eigen gleich selb weiter einzeln einzig gesamt zahlreich meist erst zweit dritt letzt nächst "
    "sogenannt genannt folgend ähnlich solch beid ungefähr genau richtig"
)
# These only grade their noun, as "sehr" grades an adjective.
GRADING_ADJECTIVES = words("gut schlecht groß wichtig bekannt einfach leicht besonder")

# The tagger does not tell adverbs of manner from fillers, so they are known by ending or by list.
MANNER_ENDINGS = ("lich", "ig", "sam", "los", "voll")
NARROWING_ADVERBS = words(
    "schnell laut leise gern gerne draußen drinnen "
    "gestern vorgestern morgen übermorgen morgens mittags abends nachts"
)
# Fillers and vague times that end like an adverb of manner.
FILLERS = words(
    "häufig ständig regelmäßig gelegentlich wirklich eigentlich natürlich ziemlich völlig nämlich "
    "wahrscheinlich vermutlich tatsächlich schließlich plötzlich endlich gemeinsam gegenseitig"
)

MONTHS = words("januar februar märz april mai juni juli august september oktober november dezember")
MONTH_NAMES = frozenset(map(str.title, {*MONTHS, "jänner"}))
YEAR_OR_DAY = re.compile(r"(1\d|20)\d\d\.?|\d\d?\.\d\d?\.(\d\d){0,2}\.?")

# What follows the preposition in a set phrase that is a filler: "zum Beispiel", "vor allem".
SET_PHRASE_ENDS = words("beispiel allem anderem teil deutsch englisch glück")
# Nouns that say too little alone: "ein Wort für Geld" is one idea.
EMPTY_NOUNS = words("wort sprache abkürzung name begriff zeichen teil sache ding zeit")
# Prepositions that give a direction when they take the accusative.
DIRECTIONS = words("in an auf")

EXISTENCE_VERBS = words("geboren gibt gab gegeben existiert")
# Verbs whose adjective is required: "Das macht müde."
LINKING_VERBS = words("sein machen finden nennen heißen bedeuten")
OPENERS = frozenset({"das heißt", "das heisst", "das bedeutet", "manche sagen"})

# Commands that are no noun as well. The stems take -e for one person and -t or -et for several.
_COMMAND_STEMS = words(
    "acht aktivier antwort atm beacht beantrag beantwort bedank bedeck beeil befolg beginn "
    "begleit behalt benutz beobacht bereit beruhig beschreib besprech bestell bestätig bet bewahr "
    "beweg bezahl bleib brat bring dank denk desinfizier dreh drück entfern entscheid entsorg "
    "entspann ergänz erhitz erinner erklär erledig ernähr erstell erzähl fang find freu frier "
    "führ füll fürcht geh genieß gieß hab heb hol hust hör informier installier kleb klingel knet "
    "komm kontrollier kreuz kümmer kürz lach lad lass leg lern lösch lüft mach markier meid meld "
    "misch nenn notier nutz organisier pack probier prüf reduzier registrier reinig respektier "
    "räum rühr sag sammel scann schalt schau schenk schick schieb schließ schneid schreib schäl "
    "schüttel schütz send setz sicher sing sortier spar speicher spül steck steh steig stell "
    "streich streu such tausch trag trainier trenn trink trockn unterschreib unterstütz verabred "
    "verbind vereinbar vergleich verlass vermeid verrat verschließ versuch verteil vertrau "
    "verwend verzicht wart wasch wechsl wend wiederhol wisch wähl würz zeichn zeig zieh zähl "
    "änder öffn üb überleg überprüf überweis"
)
# Forms of those stems that are more often a noun or an adjective.
_NOUNS_OF_STEMS = words(
    "acht antwort beginn bereit brat dank danke fang habe kreuz kreuze lache lade macht pack sage "
    "schütze sicher sichere spüle steig stelle streich streiche streu suche tausch trage "
    "vergleich vergleiche versuch versuche verzicht wart wende wisch würze"
)
IMPERATIVES = words(
    "nimm nehmt gib gebt lies lest sieh seht sprich sprecht hilf helft iss esst sei seid "
    "wirf werft vergiss vergesst tu tut tue fahr triff putze koche klicke "
    "rufe ruft frag fragt redet haltet halte kaufe folgt rauche"
) | (
    {stem + ending for stem in _COMMAND_STEMS for ending in ("", "e", "t", "et")} - _NOUNS_OF_STEMS
)
# Commands that may as well be the noun of a heading: "Rede mit ihm!", "Rede von der Ministerin".
IMPERATIVES_OR_NOUNS = words(
    "bau baue besuche bremse buche dusche folge frage glaube halt kauf klick koch kreuze lade "
    "lauf laufe macht pass pflege plane putz rede reise ruf sage schlaf schütze sorge spiel "
    "spiele spüle starte stelle suche teil teile teste tipp tippe trage vergleiche versuche wache "
    "wende zahle"
)
BEFORE_IMPERATIVE = words("bitte und oder aber dann danach jetzt nun also zuerst deshalb darum")
ADDRESSING_WORDS = words(
    "bitte dich dir dein deine deinen deinem deiner euch euer eure euren eurem eurer "
    "hier andere immer nie niemals !"
)
# What follows the verb of a command, and hardly ever the first noun of a heading.
AFTER_IMPERATIVE = words(
    "bitte mal nicht mich mir dich dir uns euch sie es ihn ihm das die den dem ein eine einen "
    "kein keine keinen dein deine deinen deinem deiner mein meine meinen alle allen alles ich du"
)

# A hyphen before these stands for the rest of a word: "Ein- und Ausgang".
WORD_LINKS = words("und oder bzw. bis sowie")

QUOTES = frozenset('"„“”»«‚‘’›‹') | {"``", "''"}
PERSONS = words("ich du er sie es wir ihr man")
NEGATIONS = words(
    "nicht nichts nie niemals niemand niemanden niemandem nirgends nirgendwo kaum ohne weder "
    "kein keine keinen keinem keiner keines keins selten wenige"
)
# These single out one part of a sentence, or say how often or how surely all of it holds.
SCOPE_WORDS = words(
    "nur erst sogar selbst allein bloß lediglich besonders allem entweder sowohl "
    "vielleicht wahrscheinlich vermutlich möglicherweise eventuell angeblich wohl hoffentlich "
    "manchmal oft häufig meist meistens teilweise normalerweise eigentlich"
)
MODALS = words(
    "kann kannst können könnt konnte konnten muss musst müssen müsst musste mussten "
    "darf darfst dürfen dürft durfte durften soll sollst sollen sollt sollte sollten solltest "
    "will willst wollen wollt wollte wollten mag magst mögen möchte möchtest möchten"
)
# The tagger misses many. "Sollte" and "möchte" are left out: they mostly mean the present.
SUBJUNCTIVES = words(
    "sei seien wäre wären wärst hätte hätten hättest würde würden würdest könne könnte könnten "
    "könntest müsse müsste müssten dürfe dürfte dürften solle wolle gäbe käme ginge wüsste"
)
