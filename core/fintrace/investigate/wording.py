"""Puts things into the question's language, from `data/phrases.toml`."""

import re
from collections.abc import Iterable, Sequence

from fintrace import data
from fintrace.evidence.findings import Hop
from fintrace.evidence.units import share_text
from fintrace.graph import countries, names, ontology
from fintrace.graph.ontology import Bilingual
from fintrace.graph.snapshot import Entity
from fintrace.investigate import plan as steps
from fintrace.investigate.plan import AnyStep, Language, Link, Plan, Reach, Sanctions

_HAN = re.compile(f"[{names.HAN}]")
_NAMES_SHOWN = 12


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._side = int(language == "zh")

    def __call__(self, key: str, **values: object) -> str:
        text: str = data.load("phrases")[key][self._side]
        return text.format(**values)

    def pick(self, text: Bilingual) -> str:
        return text[self._side]

    def name(self, entity: Entity) -> str:
        return self.name_among([entity.name, *entity.aliases])

    def name_among(self, spellings: Sequence[str]) -> str:
        """An entity's own name; in Chinese, its Chinese one if it has one."""
        chinese = (each for each in spellings if self._side and _HAN.search(each))
        return next(chinese, spellings[0])

    def listing(self, items: Sequence[str], total: int | None = None) -> str:
        """The first few of some items, and how many more there are."""
        shown = items[:_NAMES_SHOWN]
        text = self("separator").join(shown)
        more = (total or len(items)) - len(shown)
        return self("and_more", items=text, count=f"{more:,}") if more else text

    def clauses(self, items: Iterable[str]) -> str:
        return self("clause_separator").join(items)

    def sentences(self, items: Iterable[str]) -> str:
        return self("sentence_separator").join(items)

    def either(self, items: Iterable[str]) -> str:
        return self("or").join(items)

    def hop(self, hop: Hop, source: str | None = None, target: str | None = None) -> str:
        """A hop as a clause, with its parties called `source` and `target` if these are given."""
        source, target = source or hop.source, target or hop.target
        if hop.relation == ontology.NAME_MATCH:
            return self("hop_name_match", source=source, target=target)
        if not hop.target_id:
            event = self.pick(ontology.event_name(hop.relation))
            text = self("hop_event", source=source, event=event)
        else:
            says = self.pick(ontology.relation(hop.relation).says)
            text = says.format(source=source, target=target)
        details = self.hop_details(hop)
        return self("aside", text=text, aside=details) if details else text

    def hop_details(self, hop: Hop) -> str:
        details = []
        if hop.share_low is not None and hop.share_high is not None:
            details.append(share_text(hop.share_low, hop.share_high))
        if hop.indirect:
            details.append(self("indirect"))
        if hop.end:
            key = "from_to" if hop.start else "until"
            details.append(self(key, start=hop.start, end=hop.end))
        elif hop.start:
            momentary = ontology.relation(hop.relation).momentary
            details.append(hop.start if momentary else self("since", start=hop.start))
        if hop.unconfirmed:
            details.append(self("unconfirmed"))
        return self("comma").join(details)

    def role(self, links: Iterable[Link]) -> str:
        """What those at the far end of some links are called: suppliers, owners."""
        roles = []
        for link in links:
            relation = ontology.relation(link.relation)
            role = relation.sources if link.toward == "sources" else relation.targets
            roles.append(self("any_tie") if link.relation == steps.ANY_TIE else self.pick(role))
        return self.either(dict.fromkeys(roles))

    def reach(self, reach: Reach) -> str:
        low, high = reach.min_hops, reach.max_hops
        key = "direct" if high == 1 else "at" if low == high else "within" if low == 1 else "span"
        role = self.role(reach.links)
        role = self("majority", role=role) if reach.majority else role
        return self(f"reach_{key}", role=role, low=low, high=high)

    def sanctions(self, sanctions: Sanctions) -> str:
        if sanctions.entries_only:
            return self("status_entry", lists=self.either(sanctions.lists) or self("any_list"))
        if sanctions.lists:
            return self("status_lists", lists=self.either(sanctions.lists))
        return self("status_blocked" if sanctions.blocking_only else "status_sanctioned")

    def when(self, plan: Plan) -> str:
        period = plan.time_range
        if period is None:
            return self("when_as_of", day=plan.as_of)
        return self("when_between" if period.start else "when_ever", **period.model_dump())

    def reading(self, plan: Plan) -> str:
        text = self("reading", what=self.step(plan, plan.steps[-1]), when=self.when(plan))
        return (
            self("reading_aside", reading=text, aside=plan.background) if plan.background else text
        )

    def step(self, plan: Plan, step: AnyStep) -> str:
        """What a step looks for, as a phrase."""
        inputs = [plan.step(each) for each in step.inputs]
        # Those that reach the second input are described by its conditions alone.
        if isinstance(step, steps.Having):
            inputs = inputs[:1]
        parts = [self._operand(plan, each, step) for each in inputs]
        values: dict[str, object] = dict(zip("ab", parts, strict=False))
        key = f"step_{step.op}"
        match step:
            case steps.Seed():
                return step.name
            case steps.Union():
                return self.either(parts)
            case steps.Exclude() if self._is_test_of(plan, step):
                return self._condition(plan, inputs[1], parts[0], negate=True)
            case steps.Where() | steps.Listed() | steps.Having():
                return self._condition(plan, step, parts[0])
            case steps.Follow() | steps.Confirm():
                values["reach"] = self.reach(step.reach)
            case steps.Connect() | steps.Bottleneck():
                values |= {"role": self.role(step.reach.links), "high": step.reach.max_hops}
            case steps.Blocked():
                values["status"] = self.sanctions(step.sanctions)
            case steps.Spread():
                key += "_to" if len(parts) > 1 else ""
                values["high"] = step.max_hops
                if step.event:
                    event = self.pick(ontology.event_name(step.event))
                    values["a"] = self("event_of", a=parts[0], event=event)
                if step.via:
                    role = self.role(Link(relation=name) for name in step.via)
                    return self("only_through", text=self(key, **values), role=role)
            case steps.Events() if step.types:
                key += "_of_type"
                values["types"] = self.either(self.pick(ontology.event_name(t)) for t in step.types)
        return self(key, **values)

    def _operand(self, plan: Plan, operand: AnyStep, step: AnyStep) -> str:
        text = self.step(plan, operand)
        narrows = isinstance(step, steps.Where | steps.Listed | steps.Having | steps.Compare)
        narrows |= isinstance(step, steps.Exclude) and operand.id == step.inputs[0]
        plain = narrows or isinstance(operand, steps.Seed | steps.Everyone)
        return text if plain else self("group", text=text)

    def _is_test_of(self, plan: Plan, step: steps.Exclude) -> bool:
        test = plan.step(step.inputs[1])
        return isinstance(test, steps.Listed | steps.Having) and test.inputs[0] == step.inputs[0]

    def _condition(self, plan: Plan, step: AnyStep, base: str, *, negate: bool = False) -> str:
        if isinstance(step, steps.Where):
            label = countries.country_name if step.attribute == "country" else ontology.type_name
            key, negate = f"only_{step.attribute}", step.negate
            what = self.either(self.pick(label(value)) for value in step.values)
        elif isinstance(step, steps.Listed):
            key, what = "only_listed", self.sanctions(step.sanctions)
        else:
            assert isinstance(step, steps.Having)
            key, what = "only_having", self._reached(plan, plan.step(step.inputs[1]), step)
        return self(key + ("_not" if negate else ""), base=base, what=what)

    def _reached(self, plan: Plan, step: AnyStep, having: steps.Having) -> str:
        """A set that `having` reaches, without repeating where it began."""
        if isinstance(step, steps.Follow) and step.inputs[0] == having.inputs[0]:
            return self.reach(having.reach)
        negate = isinstance(step, steps.Exclude) and self._is_test_of(plan, step)
        if negate or isinstance(step, steps.Where | steps.Listed | steps.Having):
            base = self._reached(plan, plan.step(step.inputs[0]), having)
            test = plan.step(step.inputs[1]) if negate else step
            return self._condition(plan, test, base, negate=negate)
        return self("among", reach=self.reach(having.reach), text=self.step(plan, step))
