"""An invented bank. No institution, person or figure in it is real."""

from pathlib import Path

ROOT = Path(__file__).parent
