"""One gateway in front of every outside source."""
