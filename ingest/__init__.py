"""From a file to blocks, a heading tree and chunks."""
