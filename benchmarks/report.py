"""Results as one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment

from .evaluation import Results


def render(results: Results) -> str:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True).from_string(source).render(results=results)
    )
