"""The review report: worded, checked sentence by sentence, and rendered."""
