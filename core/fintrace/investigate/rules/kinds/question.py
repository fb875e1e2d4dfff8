"""A question's remaining words, which each kind's reader takes its own from."""

from dataclasses import dataclass

from fintrace.graph.snapshot import Entity
from fintrace.investigate.plan import ANY_TIE, Kind, Link
from fintrace.investigate.rules import chart
from fintrace.investigate.rules.builder import Builder
from fintrace.investigate.rules.meaning import Group
from fintrace.investigate.rules.prepare import prepare
from fintrace.investigate.rules.tokens import (
    OWNERS,
    RELATIONS,
    Token,
    Unsure,
    misfit,
    tag_at,
    tagged,
)
from fintrace.investigate.wording import Wording

SUPPLIERS = (Link(relation="supplies"),)
TIES = (Link(relation=ANY_TIE),)
CONDITIONS = ("country", "status", "type", "except", "except_behind")
_MAX_RELATIONS = 10
PRONOUNS = ("it", "its", "they", "their")
# Once the kind is settled, these have done their work.
CUES = ("path", "ownership", "news", "spread", "after", "compare", "tie", "when", "exposure")


@dataclass
class Reading:
    kind: Kind
    answer: str
    # "Did Acme invest in Beta?" is about any time, not about today.
    past: bool = False


class Question:
    def __init__(self, tokens: list[Token], max_depth: int | None, say: Wording) -> None:
        self.tokens, self.chinese = tokens, say.language == "zh"
        self.parties: list[Entity] = list({t.value.id: t.value for t in self.all("party")}.values())
        self.yes_or_no = False
        self.build = Builder({party.id: say.name(party) for party in self.parties}, max_depth)
        self.build.pairs = (
            "each" if self.all("each") else "both" if self.all("both", "compare") else ""
        )

    def all(self, *tags: str) -> list[Token]:
        return tagged(self.tokens, *tags)

    def beside(self, token: Token, offset: int) -> str:
        """The tag of a token's neighbour."""
        return tag_at(self.tokens, self.tokens.index(token) + offset)

    def remove(self, tokens: list[Token]) -> None:
        self.tokens = [token for token in self.tokens if token not in tokens]

    def drop(self, *tags: str) -> None:
        self.remove(self.all(*tags))

    def drop_types(self, *types: str) -> None:
        """Where every party is named, "company" only says what they are."""
        self.remove([token for token in self.all("type") if token.value in types])

    def refuse(self, *tags: str) -> None:
        if found := self.all(*tags):
            raise misfit(*found[:3])

    def clauses(self) -> list[list[Token]]:
        """Split at pauses, and wherever "and" opens a new question."""
        found: list[list[Token]] = []
        for index, token in enumerate(self.tokens):
            if not found or token.clause != found[-1][-1].clause or _opens(self.tokens, index):
                found.append([])
            found[-1].append(token)
        return found

    def refuse_second_question(self, cues: list[Token]) -> None:
        """ "Who supplies Acme, and what happened to it?" is two questions."""
        for clause in self.clauses():
            asks = tagged(clause, "wh") or clause[0].tag in ("be", "does", "past")
            own = tagged(clause, *RELATIONS, "status", "ultimate") and tagged(
                clause, "party", "it", "its"
            )
            if asks and own and cues and not any(cue in clause for cue in cues):
                raise misfit(*tagged(clause, *RELATIONS, "status", "ultimate")[:1], cues[0])

    def channels(self) -> list[Token]:
        """Relations named as the way that something goes: "through its suppliers"."""
        found = []
        for token in self.all(*RELATIONS, "ownership"):
            before = [self.beside(token, -n) for n in (3, 2, 1)]
            before = [tag for tag in before if tag not in ("its", "their", "both", "wh")]
            if self.beside(token, 1) in ("tie", "path") or before[-1:] == ["through"]:
                token.value = token.value or OWNERS
                found.append(token)
        return found

    def take_depth(self, default: int) -> int:
        depths = self.all("depth")
        if len({token.value for token in depths}) > 1:
            raise misfit(*depths)
        self.drop("depth")
        return self.build.hops(depths[0].value if depths else None, default)[1]

    def group(self) -> Group:
        """The parties that the remaining words describe."""
        self.refuse("event", "halt", "most", "more", "bottleneck", "risky", "timeline", "fifty")
        self.drop(*CUES, "single")
        if len(self.all(*RELATIONS)) > _MAX_RELATIONS:
            raise Unsure("ask_shorter")
        for token in self.all("depend"):
            others = [each for each in self.all("verb") if each.clause == token.clause]
            # 靠银行贷款 leans on its verb; by itself, to depend on someone is to buy from them.
            token.tag, token.value = (
                ("to", None) if others else ("verb", (SUPPLIERS[0].reversed(),))
            )
        return chart.parse(prepare(self.tokens, chinese=self.chinese), chinese=self.chinese)


def _opens(tokens: list[Token], index: int) -> bool:
    return tag_at(tokens, index - 1) == "and" and tokens[index].tag in ("wh", "be", "does", "past")
