"""The embedder, the reranker and the NLI model: any that sentence-transformers can load."""

from .loading import Models

__all__ = ["Models"]
