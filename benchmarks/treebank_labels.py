"""Checks the final verbs that training labels against a Universal Dependencies treebank.

By the treebank, a final verb is a separable particle, a non-finite verb that does not open its
sentence, or the finite verb of a clause with a subordinator or a relative pronoun before it.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from simtrans.predict.tokens import split_tokens
from simtrans.training.clauses import find_clauses
from simtrans.training.tagging import tag_sentence


class Token(NamedTuple):
    form: str
    tag: str
    head: int
    relation: str


def sentences(path: Path) -> Iterator[list[Token]]:
    for block in path.read_text("utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines()]
        yield [Token(r[1], r[4], int(r[6]) - 1, r[7]) for r in rows if r[0].isdecimal()]


def final_verbs(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    def predicate(at: int) -> int:
        while tokens[at].head >= 0 and tokens[at].relation.split(":")[0] in ("aux", "cop"):
            at = tokens[at].head
        return at

    def is_subordinate(at: int) -> bool:
        token = tokens[at]
        openers = [each for each in tokens[:at] if each.head == at]
        if any(each.tag in ("KOUS", "PRELS") for each in openers) or token.relation[:3] == "acl":
            return True
        if token.relation in ("ccomp", "csubj", "advcl"):
            return any(each.tag.startswith("PW") for each in openers)
        has_subject = any(each.relation.startswith("nsubj") for each in openers)
        return token.relation == "conj" and not has_subject and is_subordinate(token.head)

    for at, token in enumerate(tokens):
        if token.tag == "PTKVZ":
            yield at, "particle"
        elif token.tag.startswith("V") and not token.tag.endswith(("FIN", "IMP")) and at:
            yield at, "non-finite"
        elif token.tag.endswith("FIN") and is_subordinate(predicate(at)):
            yield at, "finite"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path, metavar="CONLLU")
    counts: Counter[str] = Counter()
    for tokens in (each for path in parser.parse_args().treebanks for each in sentences(path)):
        # Training drops quotes and brackets.
        kept = [at for at, token in enumerate(tokens) if split_tokens(token.form)]
        clauses = find_clauses(tag_sentence([tokens[at].form for at in kept])) if kept else []
        labelled = {kept[at] for clause in clauses for at in clause.final_verbs}
        counts["labelled"] += len(labelled)
        for at, kind in final_verbs(tokens):
            counts.update([kind, "all", *[f"found {kind}", "found all"] * (at in labelled)])
    print(f"precision {counts['found all'] / counts['labelled']:.1%} of {counts['labelled']}")
    for kind in ("all", "non-finite", "finite", "particle"):
        print(f"recall, {kind}: {counts[f'found {kind}'] / counts[kind]:.1%} of {counts[kind]}")


if __name__ == "__main__":
    main()
