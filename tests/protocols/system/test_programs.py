from hypothesis import given
from hypothesis import strategies as st

from protocols.system import join_command, split_command


@given(st.lists(st.text("a \\\"'#=é\t"), min_size=1))
def test_a_command_line_splits_into_the_words_that_were_joined(words):
    assert split_command(join_command(words)) == words


def test_quotes_may_begin_inside_a_word():
    assert split_command('engine --net="my nets/big.nnue"') == ["engine", "--net=my nets/big.nnue"]
