import pytest
from hypothesis import given
from hypothesis import strategies as st

from stage_lab.backends.dependency import parse
from stage_lab.backends.huggingface import load_encoder
from stage_lab.errors import StageLabError
from stage_lab.predictors.neural.subwords import Subwords
from stage_lab.support.text.words import plain_word
from stage_lab.types import Sentence

WORDS = ["Haus", "geht.", "Fahr-stuhl", "Zei\u00adtung,", "3\u00a0Euro", "a\r\nb", "Ofen\\newline"]
NO_WORDS = ["", "\u200b", "\\newline", "\u00a0", "-", "•"]
sentences = st.lists(st.sampled_from(WORDS + NO_WORDS), min_size=1, max_size=12).map(
    lambda tokens: Sentence("1", tuple(tokens))
)


@pytest.fixture(scope="module")
def subwords(tiny_encoder):
    tokenizer, encoder = load_encoder(tiny_encoder)
    return Subwords.of(tokenizer, encoder.config)


@pytest.mark.parametrize(
    ("token", "plain"),
    [("Fahr-stuhl", "Fahrstuhl"), ("E-Mail", "E-Mail"), ("Ein-", "Ein-"), ("fu\u0308r", "für")],
)
def test_plain_spelling(token, plain):
    assert plain_word(token) == plain


@given(sentences)
def test_parsed_words_spell_their_tokens(sentence):
    [tree] = parse([sentence], "de_core_news_sm")
    for index, token in enumerate(sentence.tokens):
        spelled = "".join(word.text for word in tree.words if word.token == index)
        assert spelled == plain_word(token).replace(" ", "")


@given(sentence=sentences)
def test_each_word_reads_its_own_first_subword(subwords, sentence):
    item = subwords.encode(sentence)
    assert item.words == [i for i, token in enumerate(sentence.tokens) if token in WORDS]
    for token, start in zip(item.words, item.inputs["word_starts"], strict=False):
        piece = subwords.tokenizer.id_to_token(item.inputs["input_ids"][start])
        assert plain_word(sentence.tokens[token]).startswith(piece)


def test_a_sentence_past_the_window_is_refused(subwords):
    with pytest.raises(StageLabError, match=r"sentence 7 has 602 sub-words .* 512"):
        subwords.encode(Sentence("7", ("qxqxqx",) * 100))
