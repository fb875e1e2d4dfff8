"""Links phrases by their verbs and conditions into a small graph with one unknown asked for."""

from dataclasses import dataclass, field, replace

from fintrace.graph import ontology
from fintrace.graph.snapshot import Entity
from fintrace.investigate.plan import ANY_TIE, Link
from fintrace.investigate.rules import phrases
from fintrace.investigate.rules.phrases import MODIFIERS, Edge, Node, Phrase, phrase_at
from fintrace.investigate.rules.tidy import is_among
from fintrace.investigate.rules.tokens import Token, misfit, tag_at, tagged

_PAUSES = ("stop", "pause", "comma")
_PREPOSITIONS = ("to", "with", "by", "of", "through", "between")
# May stand between a verb and its parties, or between a negation and what it negates.
_GLUE = ("be", "past", "does", "also", "both", "depth", "ultimate", "each", "have", "neg", "non")


def same_links(left: tuple[Link, ...], right: tuple[Link, ...]) -> bool:
    def plain(links: tuple[Link, ...]) -> set[Link]:
        return {Link(relation=k.relation) if is_mutual((k,)) else k for k in links}

    return plain(left) == plain(right)


def is_mutual(links: tuple[Link, ...]) -> bool:
    return all(k.relation == ANY_TIE or ontology.relation(k.relation).symmetric for k in links)


@dataclass
class Query:
    focus: Node
    edges: list[Edge]
    # Named parties that no relation touches, and those to leave out of the answer.
    strays: list[Node] = field(default_factory=list)
    excluded: list[Entity] = field(default_factory=list)
    # Whether the focus's anchored edges are alternatives rather than all required.
    any_edge: bool = False

    def edges_at(self, node: Node) -> list[Edge]:
        return [edge for edge in self.edges if node in (edge.member, edge.anchor)]

    def is_anchored(self, node: Node, came_by: Edge | None = None) -> bool:
        return bool(node.parties) or any(
            self.is_anchored(edge.other(node), edge)
            for edge in self.edges_at(node)
            if edge is not came_by
        )


class Linker:
    def __init__(self, tokens: list[Token], *, chinese: bool) -> None:
        self._chinese = chinese
        self.tokens = phrases.parse(tokens, chinese=chinese)
        self._focus = Node(self.tokens[0])
        self._edges: list[Edge] = []
        self._excluded: list[Entity] = []
        # The subject of the verb whose object a node is, and the unknowns that head a clause.
        self._subject_of: dict[Node, Node] = {}
        self._heads: list[Node] = []

    def link(self) -> Query:
        self._take_exceptions()
        for token in tagged(self.tokens, "phrase"):
            self._edges += token.value.edges
        for token in tagged(self.tokens, "verb"):
            self._link_verb(token)
        self._bind_loose_roles()
        self._attach_modifiers()
        self._negate_phrases()
        query = self._unify()
        for token in tagged(self.tokens, "neg", "non", "except", "except_behind"):
            if not token.used:
                raise misfit(token)
        return query

    def _phrases(self) -> list[Phrase]:
        return [token.value for token in tagged(self.tokens, "phrase")]

    def _skip(self, index: int, step: int, tags: tuple[str, ...]) -> int:
        while tag_at(self.tokens, index) in tags:
            index += step
        return index

    def _negated(self, index: int, *through: str) -> bool:
        """Whether a negation stands before this place; it is then used up."""
        glue = tuple(tag for tag in (*_GLUE, *through) if tag not in ("neg", "non"))
        before = self._skip(index - 1, -1, glue)
        if tag_at(self.tokens, before) not in ("neg", "non", "except") or self.tokens[before].used:
            return False
        self.tokens[before].used = True
        return True

    def _take_exceptions(self) -> None:
        """ "Other than Acme" and Acme除外 leave a party out of the answer."""
        for token in tagged(self.tokens, "except", "except_behind"):
            if token not in self.tokens:
                continue
            index, step = self.tokens.index(token), 1 if token.tag == "except" else -1
            place = self._skip(index + step, step, ("to", "by", "of", "be"))
            phrase = phrase_at(self.tokens, place)
            if token.tag == "except_behind" and tag_at(self.tokens, place) in ("country", "phrase"):
                # 欧盟以外 is "not in the EU".
                if not (phrase and phrase.named):
                    if tag_at(self.tokens, self._skip(place - 1, -1, ("to",))) != "except":
                        self.tokens.insert(place, replace(token, tag="neg"))
                    self.tokens.remove(token)
                    continue
            if phrase and phrase.named:
                self._excluded += phrase.head.parties
                behind = tag_at(self.tokens, place + 1) == "except_behind" and step > 0
                del self.tokens[min(index, place) : max(index, place) + 1 + behind]

    def _link_verb(self, verb: Token) -> None:
        index = self.tokens.index(verb)
        find = self._chinese_parties if self._chinese else self._english_parties
        subject, object_, passive = find(index)
        if subject is object_:
            raise misfit(verb)
        edge = Edge(subject, object_, verb.value, verb)
        if passive:
            edge.member, edge.anchor = object_, subject
        edge.negated = self._negated(index) or verb.used
        self._subject_of[object_] = subject
        self._edges.append(edge)

    def _implied_noun(self, index: int) -> None:
        """ "Sells to Russia" means to parties in Russia."""
        if tag_at(self.tokens, index) in ("country", "status"):
            node = Node(self.tokens[index])
            phrases.describe(node, self.tokens[index])
            self.tokens[index] = phrases.as_token(node)

    def _earlier_phrases(self, index: int, *, clause_only: bool = False) -> list[Token]:
        """Nearest first."""
        here = self.tokens[index]
        return [
            token
            for token in reversed(tagged(self.tokens[:index], "phrase"))
            if token.sentence == here.sentence and (token.clause == here.clause or not clause_only)
        ]

    def _english_parties(self, index: int) -> tuple[Node, Node, bool]:
        tokens, verb = self.tokens, self.tokens[index]
        if tag_at(tokens, index - 1) in ("country", "status") and verb.text.endswith("ed"):
            raise misfit(tokens[index - 1], verb)  # "Russian-owned"
        place = self._skip(
            index + 1, 1, (*_PREPOSITIONS, "both", "also", "depth", "ultimate", "neg")
        )
        between = tokens[index + 1 : place]
        if between:
            self._implied_noun(place)
        after = phrase_at(tokens, place)
        earlier = self._earlier_phrases(index)
        fronted = [
            t for t in earlier if tag_at(tokens, tokens.index(t) - 1) == "by" and t.value.head.asked
        ]
        passive = bool(tagged(between, "by") or fronted)
        for token in tagged(between, "neg"):
            token.used = verb.used = True
        nodes = [token.value.head for token in earlier]
        if after and not (
            after.head.role and same_links(after.head.role, verb.value) and nodes[1:]
        ):
            if not earlier:
                return self._focus, after.head, passive
            lead = tag_at(tokens, self._skip(index - 1, -1, _GLUE))
            nearest = earlier[0].value
            subject = nearest.head
            relative = (
                lead == "rel"
                or (verb.text.endswith(("ing", "ed"))
                and tag_at(tokens, index - 1) == "phrase")
            )
            if relative and not nearest.anchored:
                subject = nearest.inner
            while subject in self._subject_of and (subject.parties or not relative):
                subject = self._subject_of[subject]
            return subject, after.head, passive
        if not earlier:
            # "Supplied by?" with the party given as a seed, or named in another sentence.
            raise misfit(verb)
        # The object went ahead: "whom does Acme supply", "companies that Acme buys from".
        fronted_object = earlier[1].value if earlier[1:] else None
        if fronted_object and fronted_object.anchored and not fronted_object.head.asked:
            lead = tag_at(tokens, self._skip(tokens.index(earlier[0]) - 1, -1, _GLUE))
            if lead not in ("rel", "phrase"):
                fronted_object = None
        if fronted_object is None:
            return nodes[0], self._focus, passive
        object_ = fronted_object.head if fronted_object.anchored else fronted_object.inner
        while object_.parties and object_ in self._subject_of:
            object_ = self._subject_of[object_]
        if earlier[0].value.head.asked and fronted_object.named:
            return fronted_object.head, nodes[0], not passive
        return nodes[0], object_, passive

    def _chinese_parties(self, index: int) -> tuple[Node, Node, bool]:
        """The object follows the verb, or stands before it behind a word like 向, 给 or 从."""
        tokens, verb = self.tokens, self.tokens[index]
        place = self._skip(index - 1, -1, (*_GLUE, "to"))
        if tag_at(tokens, place - 1) in ("to", "by") and not is_among(tokens[place - 1], "places"):
            self._implied_noun(place)
        marked = phrase_at(tokens, place)
        marker = tag_at(tokens, self._skip(place - 1, -1, ("both", "also", "each")))
        ahead = self._skip(index + 1, 1, ("to", "both", "depth", "have", "past"))
        after = phrase_at(tokens, ahead)
        object_: Node | None = None
        passive, start = False, index
        if marked and marker in ("to", "by", "and", "with") and not (after and after.anchored):
            object_, passive, start = marked.head, marker == "by", place
            verb.used = self._negated(place, "to", "by", "and")
            ahead = index + 1
        elif after:
            object_, ahead = after.head, ahead + 1
        # In 给A供货的公司 the noun after 的 takes whichever place is empty.
        ahead = self._skip(ahead, 1, ("past",))
        described = phrase_at(tokens, ahead + 1) if tag_at(tokens, ahead) == "poss" else None
        gap = self._focus
        if described and not described.named:
            gap = described.head if described.anchored else described.inner
            self._heads.append(gap)
        subject = None
        for token in self._earlier_phrases(start, clause_only=True)[:1]:
            position = tokens.index(token)
            partitive = tag_at(tokens, position + 1) == "among"
            if not partitive and (token.value.named or not described or object_ is None):
                subject = token.value.head
            while subject in self._subject_of:
                subject = self._subject_of[subject]
        if subject is None and object_ is not None and not object_.parties and not described:
            named = [t for t in self._earlier_phrases(start) if not t.value.head.asked]
            if named and named[0].value.named and not self._touched(named[0].value.head):
                subject = named[0].value.head
        if subject and object_ is None and len(subject.parties) == 2 and self._is_yes_or_no():
            # A跟B借钱吗: the two names are subject and object, not a pair.
            object_ = Node(subject.token, [subject.parties.pop()])
        return subject or gap, object_ or gap, passive

    def _is_yes_or_no(self) -> bool:
        unknowns = [phrase for phrase in self._phrases() if not phrase.named]
        return not any(p.head.asked for p in unknowns) and not tagged(self.tokens, "both", "each")

    def _touched(self, node: Node) -> bool:
        return any(node in (edge.member, edge.anchor) for edge in self._edges)

    def _bind_loose_roles(self) -> None:
        """Roles with no "of": "what suppliers does Acme have", "with sanctioned owners"."""
        for token in tagged(self.tokens, "phrase"):
            node, index = token.value.inner, self.tokens.index(token)
            if not node.role:
                continue
            own = [e for e in self._edges if node in (e.member, e.anchor)]
            restated = [e for e in own if same_links(e.links_to(node), node.role)]
            lead = tag_at(self.tokens, self._skip(index - 1, -1, ("neg", "non", "both", "also")))
            holder = self._holder(index) if lead in ("have", "with", "whose", "among") else None
            if holder is None and not restated:
                restated = [
                    edge
                    for edge in self._edges
                    for end in (edge.member, edge.anchor)
                    if not end.parties and same_links(edge.links_to(end), node.role)
                ] + [e for e in self._edges if e.member.parties and e.anchor.parties][:1]
            elif holder is not None:
                same = [
                    e for e in self._edges if e.member is holder and same_links(e.links, node.role)
                ]
                listing = node.asked or lead == "among" or not self._negated_ahead(index)
                restated = restated or [
                    e
                    for e in same
                    if listing
                    and (
                        e.chain
                        or lead == "among"
                        or (node.asked
                        and e.links[0].relation != "supplies")
                    )
                ]
            if restated:
                edge = restated[0]
                edge.tiers, edge.chain = edge.tiers or node.tiers, edge.chain or node.chain
                edge.ultimate |= node.ultimate
                node.role, node.tiers, node.ultimate = (), None, False
                continue
            if holder is not None and not holder.parties:
                self._subject_of[node] = holder
            edge = phrases.role_edge(node, holder or self._only_party(token))
            edge.negated = holder is not None and self._negated(index, "with")
            self._edges.append(edge)

    def _negated_ahead(self, index: int) -> bool:
        return "neg" in (tag_at(self.tokens, index - 1), tag_at(self.tokens, index - 2))

    def _holder(self, index: int) -> Node | None:
        """Who has a role."""
        following = (
            phrase_at(self.tokens, index + 2) if tag_at(self.tokens, index + 1) == "poss" else None
        )
        if following and not following.named:
            self._heads.append(following.head)
            return following.head
        for token in self._earlier_phrases(index)[:1]:
            node = token.value.head
            while node in self._subject_of and (
                node.parties or tag_at(self.tokens, index - 1) != "whose"
            ):
                if (
                    tag_at(self.tokens, self.tokens.index(token) + 1) in ("rel", "with")
                    and not node.parties
                ):
                    break
                node = self._subject_of[node]
            return node  # type: ignore[no-any-return]
        return None

    def _only_party(self, role: Token) -> Node:
        named = [phrase.inner for phrase in self._phrases() if phrase.anchored]
        free = [node for node in named if not self._touched(node)]
        if len(free) == 2:
            # "At Acme, Jane is a director": the role is that of the party behind a preposition.
            places = [
                i for i, t in enumerate(self.tokens) if t.tag == "phrase" and t.value.head in free
            ]
            marked = [
                i for i in places if tag_at(self.tokens, i - 1) in ("to", "of", "with", "and")
            ]
            if len(marked) == 1 or is_mutual(role.value.inner.role):
                free = [self.tokens[(marked or places)[-1]].value.head]
        if len(free) == 1:
            node = free[0]
            if len(node.parties) == 2 and self._is_yes_or_no() and is_mutual(role.value.inner.role):
                # "Are Acme and Beta partners?"
                other = Node(node.token, [node.parties.pop(0)])
                self.tokens.append(phrases.as_token(other))
            return node
        if not free and len({tuple(p.id for p in node.parties) for node in named}) == 1:
            return Node(named[0].token, named[0].parties, named[0].joint)
        raise misfit(role)

    def _attach_modifiers(self) -> None:
        negating = False
        for index, token in enumerate(self.tokens):
            if token.tag == "phrase" and token.value.head.conditions and not token.value.edges:
                # "Are not Russian companies": the negation is the condition's.
                node = token.value.head
                if not self._touched(node) and self._negated(index, "to"):
                    if len(node.conditions) > 1:
                        raise misfit(token)
                    node.conditions = [(t, not negated) for t, negated in node.conditions]
            if token.tag not in MODIFIERS:
                continue
            carried = negating and tag_at(self.tokens, self._skip(index - 1, -1, ("to",))) == "or"
            negating = self._negated(index, "to", "by", "noun") or carried
            if token.tag in ("depth", "ultimate"):
                if negating:
                    raise misfit(token)
                self._attach_depth(index)
            elif (
                tag_at(self.tokens, self._skip(index - 1, -1, ("to", "be"))) == "or" and not carried
            ):
                raise misfit(token)  # "sanctioned or Russian"
            else:
                phrases.describe(self._described_by(index), token, negating)

    def _attach_depth(self, index: int) -> None:
        token = self.tokens[index]
        if not self._edges:
            phrases.describe(self._focus, token)
            return
        edge = min(self._edges, key=lambda edge: abs(edge.token.start - token.start))
        if token.tag == "ultimate":
            edge.ultimate = True
        elif edge.tiers and edge.tiers != token.value and edge.tiers.high is not None:
            raise misfit(edge.token, token)
        else:
            edge.tiers = token.value

    def _described_by(self, index: int) -> Node:
        """The unknown that a loose condition is about."""
        tokens = self.tokens
        place = self._skip(
            index - 1, -1, (*_GLUE, *MODIFIERS, "to", "by", "and", "or", "rel", "with")
        )
        between = {token.tag for token in tokens[place + 1 : index]}
        phrase = phrase_at(tokens, place)
        following = self._skip(index + 1, 1, ("poss",))
        if self._chinese and following > index + 1 and (later := phrase_at(tokens, following)):
            return self._focus if later.named else later.head
        if phrase is None or phrase.named or phrase.head.token.tag == "wh":
            return self._focus
        predicate = between & {"be", "past", "does", "have", "and"} and "rel" not in between
        whose = tag_at(tokens, place - 1) == "whose"
        if predicate and not whose and phrase.head in self._subject_of and not self._chinese:
            return self._focus
        if not self._chinese and not predicate and len(phrase.edges) > 1:
            last = max((e.member for e in phrase.edges), key=lambda node: node.token.start)
            if last is not phrase.head and len({edge.links for edge in phrase.edges}) > 1:
                raise misfit(tokens[index])  # "owners of Acme's suppliers in Russia"
        return phrase.head

    def _negate_phrases(self) -> None:
        """ "Not a customer of Beta", "supplies Acme but not Beta"."""
        for index, token in enumerate(self.tokens):
            phrase = phrase_at(self.tokens, index)
            if phrase is None or not phrase.anchored or not self._negated(index, "to", "of"):
                continue
            earlier = [
                e for e in self._edges if e.token.start < token.start and e not in phrase.edges
            ]
            if phrase.edges:
                next(edge for edge in phrase.edges if edge.member is phrase.head).negated = True
            elif earlier and not self._touched(phrase.head):
                edge = replace(earlier[-1], negated=True)
                if edge.anchor.parties:
                    edge.anchor = phrase.head
                else:
                    edge.member = phrase.head
                self._edges.append(edge)
            else:
                raise misfit(token)

    def _components(self) -> list[list[Node]]:
        """The unknowns, grouped by the edges between them, in order of mention."""
        ends = [end for edge in self._edges for end in (edge.member, edge.anchor)]
        mentioned = [*(phrase.head for phrase in self._phrases()), self._focus, *ends]
        groups = [[node] for node in dict.fromkeys(mentioned) if not node.parties]
        for edge in self._edges:
            joined = [group for group in groups if edge.member in group or edge.anchor in group]
            if len(joined) == 2:
                joined[0] += joined[1]
                groups.remove(joined[1])
        return groups

    def _unify(self) -> Query:
        """Every group of unknowns has one head, and the heads are all the thing asked for."""
        focus, heads = self._focus, []
        for group in self._components():
            asked = [node for node in group if node.asked or node is focus]
            tops = [phrase.head for phrase in self._phrases() if phrase.head in group]
            clause_heads = [node for node in self._heads if node in tops]
            heads.append((asked or clause_heads[-1:] or tops or group)[0])
        linked = [head for head in heads if self._touched(head)]
        any_edge = self._are_alternatives(linked) if len(linked) > 1 else False
        for head in heads:
            if head is not focus:
                phrases.absorb(focus, head)
                for edge in self._edges:
                    edge.member = focus if edge.member is head else edge.member
                    edge.anchor = focus if edge.anchor is head else edge.anchor
        query = Query(focus, self._edges, excluded=self._excluded, any_edge=any_edge)
        for node in dict.fromkeys(end for e in self._edges for end in (e.member, e.anchor)):
            for edge in query.edges_at(node)[:1]:
                edge.tiers, edge.ultimate = edge.tiers or node.tiers, edge.ultimate or node.ultimate
        known = {p.id for e in self._edges for end in (e.member, e.anchor) for p in end.parties}
        for phrase in self._phrases():
            if fresh := [party for party in phrase.head.parties if party.id not in known]:
                known |= {party.id for party in fresh}
                query.strays.append(Node(phrase.head.token, fresh, phrase.head.joint))
        verbs = tagged(self.tokens, "verb")
        for token in tagged(self.tokens, "or") if len(verbs) > 1 else ():
            if verbs[0].start < token.start < verbs[-1].start:
                query.any_edge = True
        return query

    def _are_alternatives(self, heads: list[Node]) -> bool:
        """ "A's suppliers and B's" are two sets; "A's suppliers that are B's too" are one."""
        starts = sorted(head.token.start for head in heads if head is not self._focus)
        between = [t for t in self.tokens if starts[0] < t.start < starts[-1]]
        if len(starts) < len(heads) or tagged(self.tokens, "both", "also", "among"):
            return False
        if tagged(between, "rel", "be", "neg", "except", "past", "does"):
            if sum(head.asked for head in heads) < 2:
                return False
        elif not any(head.token.tag == "wh" for head in heads) and tagged(
            between, "and", "or", "comma"
        ):
            return True
        elif sum(head.asked for head in heads) < 2 and not tagged(between, "and", "stop"):
            return False
        raise misfit(*(head.token for head in heads))
