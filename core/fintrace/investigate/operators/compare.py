"""Which of several parties depends more on sanctioned ones."""

from dataclasses import replace
from fractions import Fraction

from fintrace.graph import arrays
from fintrace.investigate import plan
from fintrace.investigate.search import Draft, Parties, Proof, Search

_RISKY_SHOWN = 20


def compare(search: Search, step: plan.Compare, shared: Parties, *pairs: Parties) -> Parties:
    say = search.say
    bounds: dict[str, tuple[Fraction, Fraction]] = {}
    for group, risky in zip(pairs[::2], pairs[1::2], strict=True):
        if not (len(group.maybe) and risky.complete):
            search.notes.append(say("compare_open"))
            return shared
        name = say.listing([search.name(seed) for seed in group.seeds.tolist()])
        total, sure, maybe = len(group.maybe), len(risky.sure), len(risky.maybe)
        # The share is highest if the doubtful ties are real only where they are risky.
        fewest = len(arrays.union(group.sure, risky.maybe)) or 1
        bounds[name] = Fraction(sure, total), Fraction(maybe, fewest)
        key = "compare_group" if sure == maybe else "compare_group_possible"
        lead = say(key, name=name, count=sure, possible=maybe - sure, total=total)
        search.notes.append(lead)
        proofs = {node: risky.prove(node) for node in risky.maybe[:_RISKY_SHOWN].tolist()}
        if proofs:
            proof = Proof(
                tuple(proof.paths(node)[0] for node, proof in proofs.items()),
                maybe,
                doubts=tuple(doubt for proof in proofs.values() for doubt in proof.doubts),
            )
            search.drafts.append(Draft(lead, replace(proof, category="concentration")))
    leader = max(bounds, key=lambda name: bounds[name])
    others = [bound for name, bound in bounds.items() if name != leader]
    if all(bounds[leader][0] > high for _, high in others):
        search.notes.append(say("compare_leader", name=leader))
    else:
        exact = all(low == high for low, high in bounds.values())
        search.notes.append(say("compare_tie" if exact else "compare_open"))
    return shared
