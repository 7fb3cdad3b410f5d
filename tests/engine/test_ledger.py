from hypothesis import given
from hypothesis import strategies as st

from ctxsim.engine.state.ledger import Ledger

ACTS = st.tuples(st.sampled_from(["set", "pop", "copy", "fill"]), st.sampled_from("abcd"), st.integers(0, 9))


@given(st.lists(ACTS, max_size=40))
def test_it_and_its_copies_behave_as_dicts(acts):
    pairs = [(Ledger(), {})]
    for act, key, number in acts:
        ledger, plain = pairs[number % len(pairs)]
        if act == "set":
            ledger[key] = plain[key] = number
        elif act == "pop":
            assert ledger.pop(key, None) == plain.pop(key, None)
        elif act == "copy":
            pairs.append((ledger.copy(), plain.copy()))
        else:
            for mapping in (ledger, plain):
                mapping.update({f"{key}{more}": number for more in range(70)})
    assert [list(ledger.items()) for ledger, _ in pairs] == [list(plain.items()) for _, plain in pairs]
