"""Seeded mutation of real inputs, under a cap on time and memory: `fuzzer.py PARSER ROUNDS`.

A parser may refuse an input with one of our errors. Anything else, or the cap, is a fault.
"""

import random
import resource
import signal
import sys
import traceback
from contextlib import suppress

from support.ofd import ofd, text
from yiju.agent.materials.read import read_material
from yiju.agent.verify.claims import split
from yiju.agent.verify.provisions import provisions
from yiju.corpora import ROOT
from yiju.ingest.identity import identify
from yiju.ingest.read import outline
from yiju.retrieval.errors import YijuError
from yiju.retrieval.masking import mask
from yiju.retrieval.quantities import find_quantities, respell
from yiju.retrieval.settings import Settings

CPU_SECONDS, BYTES = 5, 3 * 2**30
PIECES = [
    *'第条章一十百万亿零两半成分之年月日《》（）()“”，。；：、|,.-%#*/ \t\n"0199',
    "1e999",
    "NaN",
    "-1",
    "9" * 40,
    "以上",
    "不得",
    "但",
    "同时废止",
    "本办法自",
    "有效期",
    "借款人",
    "1.1",
    "g 99999999 1",
    "9999年12月31日",
]
SETTINGS = Settings.load()


def sample(pattern, size):
    return [file.read_text("utf-8", "replace")[-size:] for file in sorted(ROOT.glob(pattern))]


def headings(source):
    read = outline("a.md", source.encode(), SETTINGS)
    assert all(read.text[chunk.start : chunk.end] == chunk.text for chunk in read.chunks)
    identify(read, "a.md")
    assert len(mask(read.text)) == len(read.text)


SENTENCES = [
    line for policy in sample("policy/*.md", 3000) for line in policy.splitlines() if len(line) > 20
]
PARSERS = {
    "headings": (sample("policy/*.md", 1500), headings),
    "numerals": (SENTENCES, lambda source: (find_quantities(source), respell(source))),
    "claims": (SENTENCES, lambda source: (split(source[:3000]), provisions(source[:3000]))),
    "materials": (
        sample("applications/05*/*.csv", 9000)
        + sample("applications/05*/*.txt", 3000)
        + sample("applications/05*/*.xml", 9000),
        lambda source: read_material("a.csv", source.encode(), SETTINGS),
    ),
    "ofd": (
        [
            text("第一条 期限不得超过五年。", 20, 30, "g 12 4")
            + text("第二条 抵押率为70%。", 20, 40, "4 4 g 9 4.2", 'Size="4" CTM="1 0 0 1 0 0"')
        ],
        lambda source: outline("a.ofd", ofd(source), SETTINGS),
    ),
}


def mutated(source, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(source) + 1)
        piece = "".join(chance.choices(PIECES, k=chance.randint(0, 3))) or source[at : at + 9]
        # Long runs are what make a pattern backtrack.
        source = (
            source[:at]
            + piece * chance.choice([1] * 8 + [30, 3000])
            + source[at + chance.choice([0, 1, 5]) :]
        )
    return source


def too_slow(*_):
    raise TimeoutError


def main(name, rounds):
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    signal.signal(signal.SIGVTALRM, too_slow)
    sources, parse = PARSERS[name]
    faults = {}
    for seed in range(int(rounds)):
        chance = random.Random(seed)
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        try:
            with suppress(YijuError):
                parse(mutated(chance.choice(sources), chance))
        except Exception as error:
            ours = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in frame.filename and frame.name != "too_slow"
            ]
            faults.setdefault(f"{ours[-1].filename}:{ours[-1].lineno} {error!r:.100}", seed)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    for fault, seed in faults.items():
        print(f"seed {seed}: {fault}")


if __name__ == "__main__":
    main(*sys.argv[1:])
