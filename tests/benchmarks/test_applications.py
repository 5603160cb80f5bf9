from collections import Counter

from yiju.benchmarks.applicants import generate
from yiju.benchmarks.applications import evaluate


def test_the_generator_plants_every_fault_and_every_outcome():
    applicants = generate(600, seed=0)
    assert min(Counter(a.recommendation() for a in applicants).values()) > 100
    assert len({risk for a in applicants for risk in a.risks()} - {"minimum"}) == 16
    assert any(a.debt * 10 == a.counted * 12 * 7 for a in applicants)


def test_generated_applications_are_reviewed_rightly(tmp_path):
    (tmp_path / "applications.toml").write_text("count = 15\nseed = 7\noutage_cases = 1")
    scores = evaluate(tmp_path)
    assert scores.high_risk and scores.clean and scores.figures
    assert (scores.wrong, scores.wrong_values, scores.ungrounded_figures) == ([], 0, 0)
    assert (scores.outage_cases, scores.outage_without_report, scores.outage_approved) == (10, 0, 0)
