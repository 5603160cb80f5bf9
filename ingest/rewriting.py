"""Changes to an outline before it is filed: masking a case, and a person's corrections."""

from collections.abc import Sequence
from dataclasses import replace

from ..retrieval.masking import mask_names, mask_numbers
from ..retrieval.outline import Chunk, Heading, Outline, Region
from ..retrieval.store.entries import Edit


def masked(outline: Outline, names: Sequence[str]) -> Outline:
    def hide(text: str) -> str:
        return mask_names(mask_numbers(text), names)

    text = hide(outline.text)
    chunks = tuple(
        replace(
            chunk,
            text=text[chunk.start : chunk.end],
            context=hide(chunk.context),
            path=tuple(Heading(step.label, hide(step.title)) for step in chunk.path),
        )
        for chunk in outline.chunks
    )
    return Outline(hide(outline.title), text, chunks, tuple(map(hide, outline.warnings)))


def corrected(outline: Outline, edits: Sequence[Edit]) -> Outline:
    """Each edit applies to the chunk that still reads as it did when the edit was made."""
    for edit in edits:
        matching = [n for n, chunk in enumerate(outline.chunks) if chunk.text == edit.original]
        if matching:
            nearest = min(matching, key=lambda n: abs(outline.chunks[n].start - edit.at))
            outline = _apply(outline, nearest, edit)
        elif not any(chunk.text == edit.text for chunk in outline.chunks):
            lost = f"A correction no longer applies, since this text changed: {edit.original[:40]}"
            outline = replace(outline, warnings=(*outline.warnings, lost))
    return outline


def _apply(outline: Outline, n: int, edit: Edit) -> Outline:
    old = outline.chunks[n]
    new = old if edit.text in (None, old.text) else _reworded(old, edit.text or "")
    new = replace(new, path=old.path if edit.path is None else edit.path)
    shift = new.end - old.end
    later = [replace(c, start=c.start + shift, end=c.end + shift) for c in outline.chunks[n + 1 :]]
    return replace(
        outline,
        text=outline.text[: old.start] + new.text + outline.text[old.end :],
        chunks=(*outline.chunks[:n], *([new] if new.text else []), *later),
    )


def _reworded(chunk: Chunk, text: str) -> Chunk:
    """It stands on the same lines of the page, and a person has now vouched for it."""
    regions = tuple(Region(0, len(text), region.page, region.box) for region in chunk.regions)
    return replace(chunk, text=text, end=chunk.start + len(text), regions=regions)
