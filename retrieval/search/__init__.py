"""From a question to the clauses that answer it: rewrite, recall, rerank."""
