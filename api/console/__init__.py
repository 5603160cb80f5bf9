"""The web console: pages rendered on the server, over the same callers as the HTTP API."""
