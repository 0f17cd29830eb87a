from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.portable.batching import by_length


@given(st.lists(st.integers(1, 200)), st.integers(1, 8))
def test_every_input_is_in_one_batch_with_little_padding(lengths, most):
    batches = list(by_length(lengths, most, 20))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for own in ([lengths[index] for index in batch] for batch in batches):
        assert len(own) <= most
        assert len(own) * max(own) - sum(own) <= 20


def test_inputs_of_one_length_fill_their_batches():
    assert list(by_length([9, 30, 9, 9, 10], 3, 20)) == [[0, 2, 3], [4, 1]]
