"""Groups tokens into noun phrases, and binds each role to the party or set whose role it is."""

from dataclasses import dataclass, field

from fintrace.graph.snapshot import Entity
from fintrace.investigate.plan import Link
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.tokens import Token, misfit, tag_at

MODIFIERS = ("country", "status", "depth", "ultimate")
HEADS = ("role", "chain", "noun", "type")


@dataclass(eq=False)
class Node:
    """Named parties, or an unknown that the question describes."""

    token: Token
    parties: list[Entity] = field(default_factory=list)
    # How several parties are joined: "and" or "or".
    joint: str = ""
    # A role that has yet to be bound, such as "suppliers".
    role: tuple[Link, ...] = ()
    # "Supply chain" rather than "suppliers".
    chain: bool = False
    tiers: Tiers | None = None
    ultimate: bool = False
    # Tokens of country, type or status, each with whether it is negated.
    conditions: list[tuple[Token, bool]] = field(default_factory=list)
    asked: bool = False


@dataclass(eq=False)
class Edge:
    """`member` is among the `links` of `anchor`."""

    member: Node
    anchor: Node
    links: tuple[Link, ...]
    token: Token
    tiers: Tiers | None = None
    chain: bool = False
    ultimate: bool = False
    negated: bool = False

    def other(self, node: Node) -> Node:
        return self.anchor if node is self.member else self.member

    def links_to(self, node: Node) -> tuple[Link, ...]:
        """The links that lead to one end from the other."""
        return self.links if node is self.member else tuple(k.reversed() for k in self.links)


@dataclass(eq=False)
class Phrase:
    """In "the owners of Acme's suppliers", `head` is the owners and `inner` is Acme."""

    head: Node
    inner: Node
    edges: list[Edge] = field(default_factory=list)

    @property
    def named(self) -> bool:
        return bool(self.head.parties)

    @property
    def anchored(self) -> bool:
        return bool(self.inner.parties)


def phrase_at(tokens: list[Token], index: int) -> Phrase | None:
    return tokens[index].value if tag_at(tokens, index) == "phrase" else None


def as_token(node: Node) -> Token:
    like = node.token
    phrase = Phrase(node, node)
    return Token("phrase", phrase, like.text, like.start, like.end, like.clause, like.sentence)


def role_edge(role: Node, anchor: Node) -> Edge:
    edge = Edge(role, anchor, role.role, role.token, role.tiers, role.chain, role.ultimate)
    role.role, role.tiers, role.ultimate = (), None, False
    return edge


def describe(node: Node, token: Token, negated: bool = False) -> None:
    if token.tag == "depth":
        node.tiers = token.value
    elif token.tag == "ultimate":
        node.ultimate = True
    else:
        node.conditions.append((token, negated))


def absorb(node: Node, other: Node) -> None:
    """Two mentions of one unknown."""
    node.conditions += other.conditions
    node.asked |= other.asked
    node.chain |= other.chain
    node.ultimate |= other.ultimate
    node.tiers = node.tiers or other.tiers


def parse(tokens: list[Token], *, chinese: bool) -> list[Token]:
    """Tokens, with each noun phrase replaced by one token of tag "phrase"."""
    tokens = _resolve_pronouns(_chunk(_group_parties(tokens), chinese), chinese)
    return _bind_of(_bind_possessives(tokens))


def _group_parties(tokens: list[Token]) -> list[Token]:
    grouped: list[Token] = []
    for index, token in enumerate(tokens):
        if token.tag != "party":
            grouped.append(token)
            continue
        gap: list[Token] = []
        while tag_at(grouped, len(grouped) - len(gap) - 1) in ("and", "or", "comma", "slash"):
            gap.append(grouped[-len(gap) - 1])
        before = phrase_at(grouped, len(grouped) - len(gap) - 1)
        # A comma alone ends a clause, unless the list goes on or nothing else follows.
        listing = tag_at(tokens, index + 1) in ("and", "or", "comma", "stop", "")
        if before and (listing or [each.tag for each in gap] != ["comma"]):
            del grouped[len(grouped) - len(gap) :]
            if token.value not in before.head.parties:
                before.head.parties.append(token.value)
                before.head.joint = "or" if any(t.tag in ("or", "slash") for t in gap) else "and"
        else:
            grouped.append(as_token(Node(token, [token.value])))
    return grouped


def _chunk(tokens: list[Token], chinese: bool) -> list[Token]:
    chunked: list[Token] = []
    index = 0
    while index < len(tokens):
        end = _chunk_end(tokens, index, chinese)
        if end == index:
            token = tokens[index]
            chunked.append(as_token(Node(token, asked=True)) if token.tag == "wh" else token)
            index += 1
            continue
        run = tokens[index:end]
        node = Node(next(token for token in reversed(run) if token.tag in HEADS))
        for position, token in enumerate(run):
            if token.tag == "wh":
                node.asked = True
            elif token.tag in ("role", "chain"):
                node.role, node.chain = token.value, node.chain or token.tag == "chain"
            elif token.tag in (*MODIFIERS, "type"):
                describe(node, token, tag_at(run, position - 1) == "non")
        chunked.append(as_token(node))
        index = end
    return chunked


def _chunk_end(tokens: list[Token], start: int, chinese: bool) -> int:
    """Where a run of modifiers and nouns that begins here ends; `start` if there is none."""
    end, role = start, None
    for index in range(start, len(tokens)):
        token, before = tokens[index], tag_at(tokens, index - 1)
        if token.tag in HEADS:
            links = token.value if token.tag in ("role", "chain") else role
            if role and links != role:
                break
            end, role = index + 1, links
        elif token.tag in (*MODIFIERS, "non"):
            # After a head, only a depth goes on: "upstream tier-2 suppliers".
            if end > start and token.tag != "depth":
                break
            # 被制裁的 after a whole phrase describes that phrase, not a word that may follow.
            if token.tag == "non" and tag_at(tokens, index + 1) not in (*MODIFIERS, "type"):
                break
        elif not (
            (token.tag == "wh" and index == start)
            or (token.tag == "poss" and chinese and index > start and before in MODIFIERS)
        ):
            break
    return end


def _resolve_pronouns(tokens: list[Token], chinese: bool) -> list[Token]:
    """ "It" is the last party named; "they" the last set, or the parties named together."""
    resolved: list[Token] = []
    for index, token in enumerate(tokens):
        if token.tag not in ("it", "its", "they", "their"):
            resolved.append(token)
            continue
        earlier = [each.value for each in resolved if each.tag == "phrase"]
        named = [phrase for phrase in earlier if phrase.named]
        unknowns = [phrase for phrase in earlier if not phrase.named]
        following = phrase_at(tokens, index + 1)
        owns_role = following is not None and bool(following.head.role)
        plural = token.tag in ("they", "their") and not (named and named[-1].head.joint)
        plural |= chinese and token.tag == "its" and tag_at(tokens, index - 1) in ("among", "comma")
        if plural and unknowns:
            if owns_role:
                token.tag = "whose"
                resolved.append(token)
            continue
        useful = owns_role or "verb" in (tag_at(tokens, i) for i in range(index - 2, index + 3))
        useful |= tag_at(tokens, index - 1) == "of"
        subject = not chinese and tag_at(tokens, index - 1) in ("be", "past", "does")
        if named and (
            owns_role or (useful and not (subject and tag_at(tokens, index + 1) != "verb"))
        ):
            head = named[-1].head
            resolved.append(as_token(Node(token, head.parties, head.joint)))
    return resolved


def _is_same_chain(inner: Phrase, outer: Phrase) -> bool:
    """ "Suppliers in the supply chain" and 上游的供应商 name one role twice."""
    edge = next((edge for edge in inner.edges if edge.member is inner.head), None)
    return edge is not None and edge.chain and edge.links == outer.head.role


def _bind(anchor: Phrase, role: Phrase) -> Phrase:
    if _is_same_chain(anchor, role):
        absorb(anchor.head, role.head)
        return anchor
    edge = role_edge(role.inner, anchor.head)
    return Phrase(role.head, anchor.inner, [*anchor.edges, *role.edges, edge])


def _bind_possessives(tokens: list[Token]) -> list[Token]:
    """ "Acme's suppliers", "Acme suppliers", Acme的供应商."""
    bound: list[Token] = []
    for token in tokens:
        role = token.value if token.tag == "phrase" and token.value.head.role else None
        marked = tag_at(bound, len(bound) - 1) == "poss"
        anchor = phrase_at(bound, len(bound) - 1 - marked)
        bare_wh = anchor and anchor.head.token.tag == "wh"
        if role and anchor and (marked or not (bare_wh or (role.head.asked and not anchor.named))):
            del bound[len(bound) - marked :]
            bound[-1].value = _bind(anchor, role)
        else:
            bound.append(token)
    return bound


def _bind_of(tokens: list[Token]) -> list[Token]:
    """ "Suppliers of Acme", "lenders to Acme", "which of its suppliers"; from the right."""
    bound: list[Token] = []
    for token in reversed(tokens):
        outer = token.value if token.tag == "phrase" else None
        joint = tag_at(bound, len(bound) - 1)
        inner = phrase_at(bound, len(bound) - 2)
        if outer and inner and joint in ("of", "to", "with", "among", "between"):
            same_role = any(
                e.member is inner.head and e.links == outer.head.role for e in inner.edges
            )
            subset = joint == "among" or (joint == "to" and same_role and bound[-1].text == "in")
            if outer.inner.role and not subset and (joint == "of" or inner.anchored):
                token.value = _bind(inner, outer)
                del bound[-2:]
            elif not (outer.edges or outer.named or inner.named) and joint != "with":
                if outer.head.role and not same_role:
                    raise misfit(token, bound[-2])
                absorb(inner.head, outer.head)
                token.value = inner
                del bound[-2:]
        bound.append(token)
    return bound[::-1]
