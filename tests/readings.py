"""Compares a plan with a reading written in the notation of `questions/README.md`.

Both are reduced to one form, in which a set is the conditions that its members meet.
"""

import json
from datetime import date
from pathlib import Path
from random import Random

from fintrace.graph import countries, ontology
from fintrace.investigate import plan as steps
from fintrace.investigate import rules
from fintrace.investigate.result import Clarification, GraphRef, Request

TODAY = date(2027, 1, 2)
# id: type, and the ways in which an analyst might write the name in English and in Chinese.
CAST = {
    "A": (
        "company",
        ["Northwind Cells Ltd", "Northwind Cells", "northwind cells"],
        ["北风电芯有限公司", "北风电芯"],
    ),
    "B": (
        "company",
        ["Orvex Global Supply GmbH", "Orvex Global Supply", "Orvex"],
        ["奥维斯供应链股份有限公司", "奥维斯"],
    ),
    "C": ("company", ["Tessaly & Dunn S.A.", "Tessaly and Dunn"], ["中和泰铝业", "Tessaly & Dunn"]),
    "N": ("person", ["Ilse Marguerite Varga", "Ilse Varga"], ["高向东"]),
    "P": (
        "policy",
        ["Rare Earth Export Order 2024", "the Rare Earth Export Order 2024"],
        ["稀土出口管制令"],
    ),
}
ROLES = {
    "suppliers": ("supplies", "sources"),
    "customers": ("supplies", "targets"),
    "owners": ("owns", "sources"),
    "holdings": ("owns", "targets"),
    "controllers": ("controls", "sources"),
    "officers": ("officer_of", "sources"),
    "investors": ("invests_in", "sources"),
    "investees": ("invests_in", "targets"),
    "lenders": ("lends_to", "sources"),
    "borrowers": ("lends_to", "targets"),
    "guarantors": ("guarantees", "sources"),
    "partners": ("partners_with", "sources"),
    "competitors": ("competes_with", "sources"),
    "linked": ("any", "sources"),
}
IT = frozenset()


def cast_table():
    rows = ["id,name,type,aliases"]
    for key, (kind, english, chinese) in CAST.items():
        aliases = [chinese[0], *(["Orvex", "奥维斯"] if key == "B" else [])]
        rows.append(f"{key},{english[0]},{kind},{';'.join(aliases)}")
    return "\n".join(rows)


def one(*condition):
    return frozenset([condition])


def link(relation, toward):
    mutual = relation == "any" or ontology.relation(relation).symmetric
    return relation, "sources" if mutual else toward


def negation(conditions):
    if len(conditions) == 1 and (only := next(iter(conditions)))[0] == "country":
        return frozenset(("not", one("country", frozenset([code]))) for code in only[1])
    if len(conditions) == 1 and only[0] == "any":
        return frozenset().union(*map(negation, only[1]))
    return one("not", conditions)


def difference(left, right):
    return left | negation(right - left)


def alternatives(*sets):
    """The suppliers of A or of B are the suppliers of either; its suppliers or customers, both."""
    shared = frozenset.intersection(*sets)
    options = set()
    for each in (each - shared for each in sets):
        nested = len(each) == 1 and next(iter(each))[0] == "any"
        options |= next(iter(each))[1] if nested else {each}
    return shared | one("any", frozenset(options))


def reached(links, low, high, origin):
    if len(links) > 1:
        return alternatives(*(reached([each], low, high, origin) for each in links))
    if len(origin) == 1 and low == high:
        (inner,) = origin
        if inner[0] == "from" and inner[1] == links[0] and inner[2] == inner[3]:
            return one("from", links[0], low + inner[2], high + inner[3], inner[4])
    return one("from", links[0], low, high, origin)


def place(values):
    values = [values] if isinstance(values, str) else values
    return one("country", frozenset(code for value in values for code in countries.members(value)))


def where(base, country=None, not_country=None, type=None, sanctioned=None, has=None, lacks=None):
    found = set(base)
    found |= place(country) if country else set()
    found |= negation(place(not_country)) if not_country else set()
    found |= one("type", (type,)) if type else set()
    if sanctioned is not None:
        status = one("listed", (sanctioned,) if isinstance(sanctioned, str) else ())
        found |= status if sanctioned else negation(status)
    found |= has or set()
    found |= negation(lacks) if lacks else set()
    return frozenset(found)


def role(name):
    def of(origin, low=1, high=1, **conditions):
        if origin is IT:
            return one("has", link(*ROLES[name]), low, high, where(IT, **conditions))
        return where(reached([link(*ROLES[name])], low, high, origin), **conditions)

    return of


NOTATION = {name: role(name) for name in ROLES} | {key: one("is", key) for key in CAST}
NOTATION |= {
    "IT": IT,
    "where": where,
    "both": lambda *sets: frozenset().union(*sets),
    "compare": lambda left, right: left | right,
    "either": alternatives,
    "without": difference,
    "connection": lambda a, b, most=8: one("connection", frozenset([a, b]), most, ("any",)),
    "ultimate": lambda origin: one("ultimate", origin),
    "blocked": lambda party, *lists: one("blocked", party, lists),
    "spread": lambda origin, target=None, event=None: one("spread", origin, target, event),
    "verify": lambda party, among: party | among,
    "bottleneck": lambda group: one("bottleneck", group, "supplies"),
    "timeline": lambda party: one("timeline", party, ()),
}


def reduce_step(plan, step):
    sets = [reduce_step(plan, plan.step(each)) for each in step.inputs]
    reach = getattr(step, "reach", None)
    links = reach and [link(each.relation, each.toward) for each in reach.links]
    match step:
        case steps.Seed():
            return one("is", step.entity_id)
        case steps.Everyone():
            return frozenset()
        case steps.Follow():
            return reached(links, reach.min_hops, reach.max_hops, sets[0])
        case steps.Where() if step.lenient:
            return sets[0]
        case steps.Where():
            test = place(step.values) if step.attribute == "country" else one("type", step.values)
            return sets[0] | (negation(test) if step.negate else test)
        case steps.Listed():
            return sets[0] | one("listed", step.sanctions.lists)
        case steps.Having():
            own = sets[1] - reached(links, reach.min_hops, reach.max_hops, sets[0])
            return sets[0] | one("has", links[0], reach.min_hops, reach.max_hops, own)
        case steps.Intersect():
            return sets[0] | sets[1]
        case steps.Compare():
            return sets[0]
        case steps.Union():
            return alternatives(*sets)
        case steps.Exclude():
            return difference(*sets)
        case steps.Connect():
            return one("connection", frozenset(sets), reach.max_hops, tuple(k[0] for k in links))
        case steps.TopOwners():
            return one("ultimate", sets[0])
        case steps.Blocked():
            return one("blocked", sets[0], step.sanctions.lists)
        case steps.Spread():
            return one("spread", sets[0], sets[1] if sets[1:] else None, step.event)
        case steps.Confirm():
            return sets[0] | reached(links, reach.min_hops, reach.max_hops, sets[1])
        case steps.Bottleneck():
            return one("bottleneck", sets[0], links[0][0])
        case steps.Events():
            return one("timeline", sets[0], step.types)


def same_claim(expected, actual):
    """That A supplies B is that B buys from A."""
    named = frozenset(c for c in expected if c[0] == "is")
    ties = [c for c in expected if c[0] == "from"]
    if len(expected) != 2 or len(named) != 1 or len(ties) != 1:
        return False
    _, (relation, toward), low, high, origin = ties[0]
    back = link(relation, "targets" if toward == "sources" else "sources")
    return actual == origin | one("from", back, low, high, named)


def period_of(plan):
    if plan.time_range is None:
        return None if plan.as_of == TODAY else plan.as_of.isoformat()
    start, end = plan.time_range.start, plan.time_range.end
    return f"{start or ''}:{'' if end == TODAY else end}"


def same_dates(case, plan):
    expected, actual = case.get("when"), period_of(plan)
    if expected and expected.endswith(f":{TODAY}"):
        expected = expected.removesuffix(str(TODAY))
    if plan.kind == "timeline":
        # Events up to a day are the same whether it is called a day or a period.
        expected, actual = ((when or "").lstrip(":") for when in (expected, actual))
    return expected == actual


def is_chinese(case):
    return any("一" <= character <= "鿿" for character in case["q"])


def load(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def score(case, graph):
    """("right", "asked" or "wrong"; the question as put; what the planner made of it)."""
    dice = Random(case["q"])
    names = {key: dice.choice(entry[1 + is_chinese(case)]) for key, entry in CAST.items()}
    question = case["q"].format(**names)
    reference = GraphRef(name="cast", snapshot=graph.manifest.id)
    request = Request(question=question, graph=reference, today=TODAY)
    plan = rules.read(request, graph, rules.language_of(question, graph))
    if isinstance(plan, Clarification):
        return "right" if case["reading"] == "ask" else "asked", question, plan
    if case["reading"] == "ask":
        return "wrong", question, plan
    actual = reduce_step(plan, plan.steps[-1])
    readings = [eval(case[key], dict(NOTATION)) for key in ("reading", "also") if key in case]
    right = any(each == actual or same_claim(each, actual) for each in readings)
    right &= same_dates(case, plan)
    return "right" if right else "wrong", question, plan
