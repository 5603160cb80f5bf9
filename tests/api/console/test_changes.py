from hypothesis import given
from hypothesis import strategies as st

from yiju.api.console.changes import compare
from yiju.retrieval.documents import Hit
from yiju.retrieval.outline import Heading


def clauses(*bodies):
    shared = {"collection": "policy", "document": "办法", "source": "a.md", "version": 1}
    return [
        Hit(**shared, path=(Heading(f"第{n}条"),), text=f"第{n}条 {body}", start=n, end=n + 1)
        for n, body in enumerate(bodies, 1)
    ]


def test_a_new_article_does_not_make_those_after_it_changed():
    old = clauses("借款人年龄不得超过60周岁。", "贷款应当专款专用。", "本办法由总行解释。")
    new = clauses("禁止代客签字。", "借款人年龄不得超过65周岁。", "贷款应当专款专用。")
    changes = compare(old, new)
    assert [change.kind for change in changes] == ["added", "changed", "moved", "removed"]
    assert [text for text, differs in changes[1].after if differs] == ["2", "65"]


BODIES = st.lists(st.text("贷款不得 12a。", min_size=1, max_size=12), max_size=6)


@given(BODIES, BODIES)
def test_every_difference_is_shown_in_the_clauses_own_words(before, after):
    old, new = clauses(*before), clauses(*after)
    changes = compare(old, new)
    assert not compare(old, old)
    listed = [c.old for c in changes] + [c.new for c in changes]
    kept = [
        [hit.text.split() for hit in side if not any(hit == c for c in mine)]
        for side, mine in ((old, listed[: len(changes)]), (new, listed[len(changes) :]))
    ]
    assert kept[0] == kept[1]
    for change in changes:
        for hit, runs in ((change.old, change.before), (change.new, change.after)):
            if hit and change.kind != "moved":
                assert "".join(text for text, _ in runs) == hit.text
