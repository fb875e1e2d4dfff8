"""Picks, from a question's cues, the operator that its sets feed into."""

from dataclasses import dataclass, replace

from fintrace.graph import ontology
from fintrace.graph.snapshot import Entity
from fintrace.investigate import plan
from fintrace.investigate.plan import ANY_TIE, MAX_DEPTH, Kind, Link, Reach, Sanctions
from fintrace.investigate.rules.builder import OWNERS, Builder
from fintrace.investigate.rules.phrases import Edge
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.query import Linker, Query, is_mutual
from fintrace.investigate.rules.tidy import is_among
from fintrace.investigate.rules.tokens import Token, Unsure, misfit, tag_at, tagged

_RELATIONS = ("role", "chain", "verb")
_CONDITIONS = ("country", "status", "type", "except", "except_behind")
_SUPPLIERS = (Link(relation="supplies"),)
_TIES = (Link(relation=ANY_TIE),)
# Once the kind is settled, these have done their work.
_CUES = ("path", "ownership", "news", "spread", "after", "compare", "tie", "when", "exposure")


@dataclass
class Reading:
    kind: Kind
    answer: str
    # "Did Acme invest in Beta?" is about any time, not about today.
    past: bool = False


def compose(tokens: list[Token], builder: Builder, *, chinese: bool) -> Reading:
    return _Composer(tokens, builder, chinese).reading()


class _Composer:
    def __init__(self, tokens: list[Token], builder: Builder, chinese: bool) -> None:
        self._tokens, self._build, self._chinese = tokens, builder, chinese
        self._parties: list[Entity] = list(
            {t.value.id: t.value for t in self._all("party")}.values()
        )
        builder.pairs = (
            "each" if self._all("each") else "both" if self._all("both", "compare") else ""
        )

    def _all(self, *tags: str) -> list[Token]:
        return tagged(self._tokens, *tags)

    def _drop(self, *tags: str) -> None:
        self._tokens = [token for token in self._tokens if token.tag not in tags]

    def _refuse(self, *tags: str) -> None:
        if found := self._all(*tags):
            raise misfit(*found[:3])

    def reading(self) -> Reading:
        if not self._parties and not self._all("status", "fifty"):
            raise Unsure("ask_party")
        for attempt in (
            self._comparison,
            self._concentration,
            self._propagation,
            self._timeline,
            self._connection,
        ):
            if reading := attempt():
                return reading
        return self._set_question()

    def _query(self) -> Query:
        self._refuse("event", "most", "bottleneck", "risky", "timeline")
        self._drop(*_CUES)
        for token in self._all("depend"):
            token.tag, token.value = "verb", tuple(link.reversed() for link in _SUPPLIERS)
        if not self._tokens:
            raise Unsure("ask_party")
        return Linker(self._tokens, chinese=self._chinese).link()

    def _members(self, query: Query, base: str | None = None) -> str:
        members = self._build.members(query, query.focus, base=base)
        for party in query.excluded:
            members = self._build.exclude(members, self._build.seed(party))
        return members

    def _whole_set(self, base: str | None = None) -> str:
        query = self._query()
        if query.strays:
            raise misfit(query.strays[0].token)
        return self._members(query, base)

    def _channels(self) -> list[Token]:
        """Relations named as the way something goes: "through its suppliers"."""
        found = []
        for index, token in enumerate(self._tokens):
            before = [
                t.tag
                for t in self._tokens[max(index - 2, 0) : index]
                if t.tag not in ("its", "their", "both")
            ]
            named = tag_at(self._tokens, index + 1) in ("tie", "path") or before[-1:] == ["through"]
            if token.tag in (*_RELATIONS, "ownership") and named:
                token.value = token.value or OWNERS
                found.append(token)
        return found

    def _depth(self, default: int) -> int:
        depths = self._all("depth")
        tiers, token = (depths[0].value, depths[0]) if depths else (None, self._tokens[0])
        if len({each.value for each in depths}) > 1:
            raise misfit(*depths)
        self._drop("depth")
        return self._build.hops(tiers, token, default).high or default

    def _comparison(self) -> Reading | None:
        """ "…, and who depends more on risky ones?" """
        if len(self._parties) < 2 or not (self._all("more") and self._all("risky", "status")):
            self._drop("more") if self._all("compare") else self._refuse("more")
            if self._all("compare", "both") and len(self._parties) > 1 and self._all("compare"):
                self._drop("risky")
            return None
        statuses = [token.value for token in self._all("status") if token.value.lists]
        links = {token.value for token in self._all("role", "chain")}
        if not links:
            links = {(Link(relation=k.relation),) for t in self._all("verb") for k in t.value}
        if len(links) > 1:
            raise misfit(*self._all(*_RELATIONS))
        self._refuse("country", "neg", "except", "except_behind")
        depths = self._all("depth")
        tiers = depths[0].value if depths else Tiers(1, None if self._all("chain") else 1)
        low, high = self._build.hops(tiers, self._tokens[0])
        reach = Reach(links=links.pop() if links else _SUPPLIERS, min_hops=low, max_hops=high or 1)
        build, pairs = self._build, []
        for party in self._parties:
            group = build.add(plan.Follow(inputs=(build.seed(party),), reach=reach))
            sanctions = statuses[0] if statuses else Sanctions()
            pairs += [group, build.add(plan.Listed(inputs=(group,), sanctions=sanctions))]
        shared = build.intersect(pairs[::2])
        return Reading("overlap", build.add(plan.Compare(inputs=(shared, *pairs))))

    def _concentration(self) -> Reading | None:
        supply = [t for t in self._all(*_RELATIONS) if t.value[0].relation == "supplies"]
        leaning = self._all("depend") or [token for token in supply if token.tag == "verb"]
        one_for_many = self._all("most") or (
            self._all("both", "single") and len(self._parties) == 1 and self._all("role")
        )
        if not (self._all("bottleneck") or (one_for_many and (leaning or supply[1:]))):
            self._drop("single")
            return None
        strong = self._all("bottleneck")
        self._drop("bottleneck", "most", "depend", "both", "single", "wh", "risky", "each", "also")
        self._drop("spread", "it", "they", "their", "news")
        # The group is the relation nearest a party; the others restate what it depends on.
        parties = self._all("party")
        excluded = [
            t for t in parties if tag_at(self._tokens, self._tokens.index(t) - 1) == "except"
        ]
        anchor = next((token for token in parties if token not in excluded), None)
        if anchor is None:
            raise Unsure("ask_party")
        place = self._tokens.index(anchor)

        def distance(token: Token) -> tuple[int, bool]:
            index = self._tokens.index(token)
            inside = self._tokens[min(index, place) + 1 : max(index, place)]
            apart = sum(t.tag not in ("poss", "of", "depth", "country", "to") for t in inside)
            return apart + 3 * (token.clause != anchor.clause) + (
                token.tag == "verb"
            ), index < place

        relations = sorted(self._all(*_RELATIONS), key=distance)
        if not strong and (not relations or distance(relations[0])[0] > 3):
            raise misfit(anchor)
        others = {
            t.value if t.tag != "verb" else (Link(relation=t.value[0].relation),)
            for t in relations[1:]
        }
        if len(others - {_SUPPLIERS}) > 1:
            raise misfit(*relations[1:])
        links = next(iter(others - {_SUPPLIERS}), _SUPPLIERS)
        self._tokens = [token for token in self._tokens if token not in relations[1:]]
        for token in relations[:1]:
            token.tag = "role" if token.tag == "chain" else token.tag
        if not relations:
            self._tokens.insert(place + 1, replace(anchor, tag="role", value=_SUPPLIERS))
        depths = [t for t in self._all("depth") if t.value.low == 1 and t.value.high != 1]
        self._tokens = [token for token in self._tokens if token not in depths]
        tiers = self._build.hops(depths[0].value if depths else None, anchor).high or 1
        self._tokens = [t for t in self._tokens if t.tag != "type" or t.value != "company"]
        self._build.pairs = "each"
        reach = Reach(links=links, max_hops=max(tiers - 1, 1))
        step = plan.Bottleneck(inputs=(self._whole_set(),), reach=reach)
        return Reading("concentration", self._build.add(step))

    def _source(self) -> Token | None:
        """The party from which a shock sets out."""
        parties, events = self._all("party"), self._all("event")
        policies = [token for token in parties if token.value.type == "policy"]
        if events and parties:
            event = events[0]
            return min(
                parties,
                key=lambda t: abs(
                    t.end - event.start if t.start < event.start else t.start - event.end + 3
                ),
            )
        if policies or (len(self._parties) == 1 and not self._all(*_RELATIONS)):
            return (policies or parties)[0]
        for token in parties:
            index = self._tokens.index(token)
            before = [each.tag for each in self._tokens[max(index - 2, 0) : index]]
            word = self._tokens[index - 1]
            if (
                before[-1:] == ["by"]
                or before == ["spread", "of"]
                or (index and is_among(word, "from"))
            ):
                return token
        return parties[0] if parties else None

    def _propagation(self) -> Reading | None:
        policy = any(party.type == "policy" for party in self._parties)
        after_event = self._all("event") and (
            self._all("after", "exposure", "path") or self._parties[1:]
        )
        cued = self._all("spread") or after_event
        if not (cued or (policy and not self._all("timeline", "news", "tie", "status"))):
            return None
        weak = all(is_among(token, "weak_spread") for token in self._all("spread"))
        if weak and not (policy or self._all("event")):
            if self._all("status", "fifty", "tie", "ultimate") or (
                self._all(*_RELATIONS) and not self._channels()
            ):
                return None
            if self._parties[1:] and self._all("spread"):
                self._all("spread")[0].tag = "tie"
                return None
        source = self._source()
        events = {token.value for token in self._all("event")}
        if source is None or len(events) > 1:
            raise misfit(*self._all("spread", "event"))
        index = self._tokens.index(source)
        cue = next(iter(self._all("spread")), source)
        asks_for_cause = cue.start < source.start and tag_at(self._tokens, index - 1) in (
            "spread",
            "to",
        )
        if asks_for_cause and not (
            policy or events or self._parties[1:] or is_among(self._tokens[index - 1], "from")
        ):
            # "What affects Acme?" looks upstream, at recorded effects.
            cue.tag, cue.value = "verb", (Link(relation="affects"),)
            return None
        channels = self._channels()
        via = tuple(dict.fromkeys(link.relation for token in channels for link in token.value))
        others = [party for party in self._parties if party is not source.value]
        self._tokens = [
            token
            for token in self._tokens
            if token not in channels and not (token.tag == "party" and token.value is source.value)
        ]
        self._drop(
            "event", "timeline", "risky", "ultimate", "it", "its", "they", "their", "most", *_CUES
        )
        origin, event = self._build.seed(source.value), events.pop() if events else None
        asks = [t for t in self._all(*_RELATIONS) if not self._describes_party(t)]
        if len(others) == 1 and not asks and not self._all("except", "except_behind"):
            self._tokens = [t for t in self._tokens if t.tag != "type" or t.value != "company"]
            self._refuse(*_CONDITIONS, "neg")
            inputs, depth = (origin, self._build.seed(others[0])), self._depth(MAX_DEPTH)
            step = plan.Spread(inputs=inputs, event=event, via=via, max_hops=depth)
            return Reading("propagation", self._build.add(step))
        depth = (
            self._build.hops(None, source, MAX_DEPTH).high
            if asks and others
            else self._depth(plan.DEFAULT_DEPTH)
        )
        step = plan.Spread(inputs=(origin,), event=event, via=via, max_hops=depth or MAX_DEPTH)
        reached = self._build.add(step)
        if asks and not others:
            if all(token.tag == "chain" for token in asks):
                self._drop("chain")  # "downstream effects"
            else:
                self._tokens.insert(0, source)  # "Acme's default: which lenders were hit?"
        self._drop("by", "through", "poss") if not asks else None
        answer = self._whole_set(reached) if self._all("party", *_CONDITIONS, "neg") else reached
        return Reading("propagation", answer)

    def _describes_party(self, role: Token) -> bool:
        """ "Our supplier Acme" only says what Acme is to the asker."""
        index = self._tokens.index(role)
        following = self._tokens[index + 1] if tag_at(self._tokens, index + 1) == "party" else None
        touching = following is not None and following.start - role.end <= 1
        return role.tag == "role" and touching and tag_at(self._tokens, index - 1) != "party"

    def _timeline(self) -> Reading | None:
        alone = len(self._parties) == 1 and not self._all(
            *_RELATIONS, "tie", "ultimate", "fifty", "ownership"
        )
        listing_date = alone and self._all("when") and self._all("status")
        weak = self._all("news", "when") and alone and not self._all("status")
        claim = (
            len(self._parties) == 2 and self._all("verb", "role", "tie") and not self._all("event")
        )
        if claim:
            self._drop("timeline")
        if not (self._all("timeline", "event") or listing_date or weak):
            if self._all("news") and len(self._parties) == 1 and not self._all("status", "fifty"):
                self._refuse("news")
            return None
        types = [token.value for token in self._all("event")]
        if self._all("status") and alone:
            types.append("sanction")
            self._drop("status")
        if self._all("event") and self._all(*_RELATIONS) and not self._all("timeline", "news"):
            raise misfit(*self._all("event"))  # "which suppliers defaulted" asks for parties
        self._drop("timeline", "event", "wh", "after", "risky", "through")
        self._tokens = [t for t in self._tokens if t.tag != "role" or not self._describes_party(t)]
        if self._all(*_RELATIONS):
            self._build.pairs = self._build.pairs or "each"
            members = self._whole_set()
        else:
            self._tokens = [t for t in self._tokens if t.tag != "type" or t.value != "company"]
            self._refuse(*_CONDITIONS, "neg", "depth", "between", "both")
            members = self._build.union([self._build.seed(party) for party in self._parties])
        step = plan.Events(inputs=(members,), types=tuple(dict.fromkeys(types)))
        return Reading("timeline", self._build.add(step))

    def _connection(self) -> Reading | None:
        if len(self._parties) != 2 or self._all("status", "fifty", "ultimate", "compare"):
            return None
        channels = self._channels()
        relations = [t for t in self._all(*_RELATIONS) if t not in channels and t.value != _TIES]
        ties = self._all("tie") or [t for t in self._all(*_RELATIONS) if t.value == _TIES]
        if relations or not (ties or self._all("path", "between", "through", "depth")):
            return None
        if (
            self._all("both")
            and self._all("wh", "noun", "type")
            and not self._all("between", "path")
        ):
            return None
        links = tuple(dict.fromkeys(link for token in channels for link in token.value))
        if links and is_mutual(links) and links != _TIES:
            return None
        self._tokens = [
            t for t in self._tokens if t.tag != "type" or t.value not in ("company", "person")
        ]
        self._refuse(*_CONDITIONS, "most", "risky")
        for token in self._all("neg"):
            if (
                token.sentence == self._tokens[-1].sentence
                and tag_at(self._tokens, self._tokens.index(token) + 1) == "through"
            ):
                raise misfit(token)
        first, second = (self._build.seed(party) for party in self._parties)
        reach = Reach(links=links or _TIES, max_hops=self._depth(MAX_DEPTH))
        return Reading(
            "connection", self._build.add(plan.Connect(inputs=(first, second), reach=reach))
        )

    def _spell_out_relation(self) -> None:
        """Make a relation of the cues that imply one, where the question names none."""
        tokens = self._tokens
        if not self._all(*_RELATIONS, "depend"):
            implied = [(t, "verb", _TIES) for t in self._all("tie") if not is_among(t, "tie_nouns")]
            implied += [(t, "role", _TIES) for t in self._all("tie")]
            if not self._all("status", "fifty") or self._all("wh"):
                implied += [(t, "role", OWNERS) for t in self._all("ownership", "ultimate")]
            implied += [
                (t, "chain", _SUPPLIERS)
                for t in self._all("depth")
                if t.value != (1, 1) and not self._all("fifty")
            ]
            implied += [(t, "chain", _TIES) for t in self._all("exposure") if self._all("status")]
            implied += [
                (t, "role", _TIES)
                for t in self._all("both", "compare")
                if self._parties[1:] and not self._all("status")
            ]
            for token, tag, links in implied[:1]:
                tokens.insert(tokens.index(token) + 1, replace(token, tag=tag, value=links))
        elif self._all("ownership") and not self._all("fifty") and self._all("wh"):
            for token in self._all("ownership"):
                if all(
                    t.value[0].relation in (ontology.OWNS, ontology.CONTROLS)
                    for t in self._all(*_RELATIONS)
                ):
                    continue
                token.tag, token.value = "role", OWNERS

    def _blocked(self) -> Reading | None:
        """Whether named parties are themselves sanctioned."""
        statuses, rule = self._all("status"), self._all("fifty")
        if not self._parties or not (statuses or any(t.value == "rule" for t in rule)):
            return None
        channels = self._channels()
        relations = [t for t in self._all(*_RELATIONS) if not self._describes_party(t)]
        of_stakes = all(t.value[0].relation == ontology.OWNS for t in relations)
        holdings = [t for t in relations if t.tag != "verb" and t.value != OWNERS]
        by_rule = (rule or (channels and channels == relations)) and of_stakes and not holdings
        if by_rule and self._all("wh") and any(t.tag == "verb" for t in relations):
            by_rule = not self._all("noun", "type") or bool(self._all("role"))
        if relations and not by_rule:
            return None
        self._tokens = [
            t for t in self._tokens if t.tag != "type" or t.value not in ("company", "person")
        ]
        self._refuse("country", "type", "except", "except_behind", "most", "risky")
        last = self._tokens[-1]
        for token in self._all("neg", "non"):
            # A negation in an earlier clause sets the scene: "it is not listed, but is it blocked?"
            if (
                not any(each.clause > token.clause for each in (*statuses, *rule))
                and token is not last
            ):
                raise misfit(token)
        named = [token.value for token in statuses if token.value.lists]
        lists = tuple(dict.fromkeys(name for each in named for name in each.lists))
        blocking = all(token.value.blocking_only for token in statuses) or bool(rule)
        sanctions = Sanctions(lists=lists, blocking_only=blocking and not lists)
        seeds = [self._build.seed(party) for party in self._parties]
        if len(seeds) == 1:
            return Reading(
                "blocked", self._build.add(plan.Blocked(inputs=(seeds[0],), sanctions=sanctions))
            )
        if relations:
            raise misfit(*relations)
        step = plan.Listed(inputs=(self._build.union(seeds),), sanctions=sanctions)
        return Reading("blocked", self._build.add(step))

    def _set_question(self) -> Reading:
        self._spell_out_relation()
        if reading := self._blocked():
            return reading
        for token in self._all("fifty"):
            stakes = [t for t in self._all(*_RELATIONS) if t.value == OWNERS and t.tag == "verb"]
            if token.value != "rule" or (stakes and self._all(*_RELATIONS)[1:]):
                raise misfit(token)
            token.tag, token.value = "status", Sanctions(blocking_only=True)
        if self._parties and not self._all(*_RELATIONS, "depend"):
            raise Unsure("ask_what", text=self._all("party")[0].text)
        past = any(is_among(t, "past") or t.tag == "past" for t in self._tokens)
        past |= any(
            t.text.endswith("ed") or t.text == "lent" for t in self._all("verb")
        ) and not self._all("be", "does")
        query = self._query()
        if claim := self._claim(query):
            return Reading("verification", claim, past=past)
        members = self._members(query)
        build = self._build
        kind: Kind = "neighbours"
        for label, ops in (
            ("exposure", "listed"),
            ("ownership", "top_owners"),
            ("overlap", "intersect"),
        ):
            kind = label if build.has(ops) else kind  # type: ignore[assignment]
        return Reading(kind, members)

    def _claim(self, query: Query) -> str | None:
        """A question with nothing left unknown: is this party among those?"""
        build, focus = self._build, query.focus
        closed = [edge for edge in query.edges if edge.member.parties and edge.anchor.parties]
        if not (closed or query.strays):
            return None
        if query.excluded or any(edge.negated for edge in closed):
            raise misfit(*(edge.token for edge in query.edges))
        if closed:
            edge = closed[0]
            same = all(self._restates(edge, other) for other in query.edges)
            if not same or query.strays or focus.conditions:
                raise misfit(*(each.token for each in query.edges))
            party, query = edge.member, Query(focus, [replace(edge, member=focus)])
        else:
            party = query.strays[0]
            if query.strays[1:] or (focus.asked and not party.joint):
                raise misfit(query.strays[-1].token)
        edge = query.edges[0]
        subject = edge.other(focus)
        simple = len(query.edges) == 1 and not focus.conditions and not edge.negated
        if (
            simple
            and len(party.parties) == len(subject.parties) == 1
            and not (edge.ultimate and edge.links_to(focus) == OWNERS)
        ):
            if party.parties == subject.parties:
                raise misfit(edge.token)
            inputs = (build.seed(party.parties[0]), build.seed(subject.parties[0]))
            return build.add(plan.Confirm(inputs=inputs, reach=build.reach(edge, focus)))
        build.pairs = build.pairs or "both"
        return build.intersect([self._members(query), build.members(query, party)])

    @staticmethod
    def _restates(edge: Edge, other: Edge) -> bool:
        ends = (other.member.parties, other.anchor.parties)
        return other.links == edge.links and ends == (edge.member.parties, edge.anchor.parties)
