"""An assistant that answers, looks up and files requests, and never acts on its own."""
