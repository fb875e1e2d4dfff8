"""A plan says what to look for: a small graph of operators over sets of entities."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fintrace import dates
from fintrace.graph.walk import Window

DEFAULT_DEPTH = 3
MAX_DEPTH = 8
MAX_STEPS = 200
# Stands for every relation that connects two parties.
ANY_TIE = "any"

Language = Literal["en", "zh"]
Kind = Literal[
    "neighbours",
    "exposure",
    "overlap",
    "connection",
    "ownership",
    "blocked",
    "propagation",
    "verification",
    "concentration",
    "timeline",
]
Depth = Annotated[int, Field(ge=1, le=MAX_DEPTH)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Link(_Frozen):
    """A relation and the end to go to: X's suppliers are the sources of `supplies`."""

    relation: str
    toward: Literal["sources", "targets"] = "sources"

    def reversed(self) -> "Link":
        toward: Literal["sources", "targets"] = "targets" if self.toward == "sources" else "sources"
        return Link(relation=self.relation, toward=toward)


class Reach(_Frozen):
    """Tiers `min_hops` to `max_hops` along any of some links."""

    links: tuple[Link, ...] = Field(min_length=1)
    min_hops: Depth = 1
    max_hops: Depth = 1
    # Parents and subsidiaries: leave out stakes known to be under one half.
    majority: bool = False

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_hops > self.max_hops:
            raise ValueError("min_hops is greater than max_hops")
        return self


class Sanctions(_Frozen):
    """On one of `lists` or blocked through one. With none named: any that blocks or restricts."""

    lists: tuple[str, ...] = ()
    blocking_only: bool = False
    # Only the lists' own entries, and not what they block by the 50% rule.
    entries_only: bool = False


class _Step(_Frozen):
    id: str = ""
    # The ids of earlier steps. Each operator's docstring says what they are to it.
    inputs: tuple[str, ...] = ()


class _Unary(_Step):
    inputs: tuple[str]


class _Binary(_Step):
    inputs: tuple[str, str]


class Seed(_Step):
    """One named entity."""

    op: Literal["seed"] = "seed"
    entity_id: str
    name: str


class Everyone(_Step):
    """Every entity in the graph."""

    op: Literal["everyone"] = "everyone"


class Follow(_Unary):
    """What the input reaches, less the named entities that it began from."""

    op: Literal["follow"] = "follow"
    reach: Reach


class Where(_Unary):
    """Those of the input with one of these countries or types, or with none of them."""

    op: Literal["where"] = "where"
    attribute: Literal["country", "type"]
    values: tuple[str, ...] = Field(min_length=1)
    negate: bool = False
    # Let through those for which the attribute is not on record.
    lenient: bool = False


class Listed(_Unary):
    """Those of the input that are sanctioned."""

    op: Literal["listed"] = "listed"
    sanctions: Sanctions = Sanctions()


class Having(_Binary):
    """Those of the first input that reach some other member of the second."""

    op: Literal["having"] = "having"
    reach: Reach


class Intersect(_Binary):
    op: Literal["intersect"] = "intersect"


class Union(_Step):
    op: Literal["union"] = "union"
    inputs: tuple[str, ...] = Field(min_length=2)


class Exclude(_Binary):
    """The first input without the second. Every negation but `Where`'s is built from this."""

    op: Literal["exclude"] = "exclude"


class Compare(_Step):
    """The first input, and for each pair after it, how much of a set is in its risky subset."""

    op: Literal["compare"] = "compare"
    inputs: tuple[str, ...] = Field(min_length=5)


class Connect(_Binary):
    """The parties between two seeds, on all shortest paths."""

    op: Literal["connect"] = "connect"
    reach: Reach


class TopOwners(_Unary):
    """The input's owners that have no owner on record, with their effective stakes."""

    op: Literal["top_owners"] = "top_owners"
    max_hops: Depth | None = None


class Blocked(_Unary):
    """Whether a seed is itself sanctioned, and the blocked owners counted."""

    op: Literal["blocked"] = "blocked"
    sanctions: Sanctions = Sanctions()


class Spread(_Step):
    """Whom a shock to a seed reaches; with a second seed, by what paths it reaches that one."""

    op: Literal["spread"] = "spread"
    inputs: tuple[str, ...] = Field(min_length=1, max_length=2)
    event: str | None = None
    # Where the question dates the event: it lies between the period's start and this day.
    event_by: date | None = None
    # Besides recorded effects, only these relations; all that carry a shock if there are none.
    via: tuple[str, ...] = ()
    max_hops: Depth = DEFAULT_DEPTH


class Confirm(_Binary):
    """Whether the first seed is among those that the second reaches."""

    op: Literal["confirm"] = "confirm"
    reach: Reach


class Bottleneck(_Unary):
    """The parties that most members of the input reach, at the nearest tier that has one."""

    op: Literal["bottleneck"] = "bottleneck"
    reach: Reach


class Events(_Unary):
    """What happened to the input: its events, and the ties that began or ended."""

    op: Literal["events"] = "events"
    types: tuple[str, ...] = ()


AnyStep = (
    Seed
    | Everyone
    | Follow
    | Where
    | Listed
    | Having
    | Intersect
    | Union
    | Exclude
    | Compare
    | Connect
    | TopOwners
    | Blocked
    | Spread
    | Confirm
    | Bottleneck
    | Events
)
Step = Annotated[AnyStep, Field(discriminator="op")]


class Period(_Frozen):
    """Both ends count. No start means "ever since records begin"."""

    start: date | None = None
    end: date


class Plan(_Frozen):
    """The last step is the answer. `kind` only labels the way its steps are composed."""

    kind: Kind
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)
    as_of: date
    time_range: Period | None = None
    language: Language = "en"
    planner: Literal["rules", "model", "caller"] = "caller"
    # The plan in words, so that the asker can see how the question was read.
    reading: str = ""
    # Words that the planner did not know, and passed over as unable to be a condition.
    background: str = ""

    @model_validator(mode="after")
    def _inputs_come_first(self) -> Self:
        earlier: dict[str, AnyStep] = {}
        for step in self.steps:
            if step.id in earlier or not set(step.inputs) <= earlier.keys():
                raise ValueError(f"step {step.id!r} needs an id of its own and earlier inputs")
            needs_seeds = isinstance(step, Connect | Blocked | Spread | Confirm)
            if needs_seeds and not all(isinstance(earlier[i], Seed) for i in step.inputs):
                raise ValueError(f"the inputs of {step.op!r} must be seed steps")
            earlier[step.id] = step
        return self

    def step(self, step_id: str) -> AnyStep:
        return next(step for step in self.steps if step.id == step_id)

    @property
    def window(self) -> Window:
        """The days on which a fact must have held to count."""
        if self.time_range is None:
            return Window(self.as_of.toordinal(), self.as_of.toordinal())
        start, end = self.time_range.start, self.time_range.end
        return Window(start.toordinal() if start else dates.DAWN, end.toordinal())

    @property
    def event_window(self) -> Window:
        """The days on which an event must have happened to count."""
        return self.window if self.time_range else Window(dates.DAWN, self.as_of.toordinal())
