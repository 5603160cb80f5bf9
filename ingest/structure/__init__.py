"""From blocks to headings and chunks, whatever the format was."""
