"""The verifier and what is built on it: answers, materials, review and the assistant."""
