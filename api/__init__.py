"""Yiju's interfaces. In Python, start with `from yiju.api import KnowledgeBase`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..agent.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, since the command line imports this package just to print its help.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("..agent.knowledge_base", __name__), name)
