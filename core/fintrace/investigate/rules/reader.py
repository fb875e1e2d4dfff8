"""Reads a question from end to end. Whatever is left unread becomes a question to the user."""

import re
from datetime import date
from itertools import groupby

from fintrace.errors import InputError
from fintrace.graph import countries, names, ontology
from fintrace.graph.snapshot import Entity, Snapshot
from fintrace.investigate.plan import Language, Period, Plan
from fintrace.investigate.result import Clarification, Option, Request
from fintrace.investigate.rules import asides, kinds, quantifiers, spotting
from fintrace.investigate.rules.lexer import Lexer
from fintrace.investigate.rules.quantities import When
from fintrace.investigate.rules.tidy import tidy
from fintrace.investigate.rules.tokens import Token, Unsure, tag_at, tagged
from fintrace.investigate.rules.vocabulary import is_among
from fintrace.investigate.wording import Wording

_HAN = re.compile(f"[{names.HAN}]")
_EXAMPLES = ("suppliers", "exposure", "owners", "blocked", "timeline")
_NAMESAKES_OFFERED = 20


def language_of(question: str, graph: Snapshot) -> Language:
    """The language of the words around the names."""
    if not _HAN.search(question):
        return "en"
    around = [t for t in Lexer(question, graph, date.today()).tokens() if t.tag != "party"]
    known = [t.text for t in around if t.tag != "unknown" and t.text[0].isalpha()]
    chinese = sum(bool(_HAN.search(text)) for text in known)
    return "zh" if 2 * chinese >= len(known) else "en"


def read(request: Request, graph: Snapshot, language: Language) -> Plan | Clarification:
    reader = _Reader(request, graph, language)
    try:
        return reader.plan()
    except Unsure as unsure:
        return reader.clarification(unsure)


class _Reader:
    def __init__(self, request: Request, graph: Snapshot, language: Language) -> None:
        self._request, self._graph, self._say = request, graph, Wording(language)
        self._tokens = Lexer(request.question, graph, request.today).tokens()

    def plan(self) -> Plan:
        self._apply_seeds()
        background = " … ".join(self._runs(asides.pass_over(self._tokens)))
        self._check_words()
        self._check_parties()
        tokens = tidy(self._tokens, self._graph)
        question = kinds.Question(tokens, self._request.max_depth, self._say)
        question.yes_or_no = quantifiers.is_yes_or_no(self._tokens)
        reading = kinds.compose(question)
        as_of, period = self._dates(reading)
        steps = question.build.steps_for(reading.answer)
        if event := self._event_date(reading):
            update = {"event_by": event.last}
            steps = tuple(s.model_copy(update=update) if s.op == "spread" else s for s in steps)
        return Plan(
            kind=reading.kind,
            steps=steps,
            as_of=as_of,
            time_range=period,
            language=self._say.language,
            planner="rules",
            background=background,
        )

    def clarification(self, unsure: Unsure) -> Clarification:
        say, question = self._say, self._request.question
        unsure.values.setdefault("graph", self._request.graph.name)
        if unsure.key == "ask_both_or_either":
            for choice in ("both", "either"):
                reworded = question.rstrip() + say(f"suffix_{choice}")
                unsure.options.append(self._option(say(f"option_{choice}"), reworded))
        elif unsure.key == "ask_what":
            for example in _EXAMPLES:
                text = say(f"example_{example}", name=unsure.values["text"])
                unsure.options.append(self._option(text, text))
        return Clarification(question=say(unsure.key, **unsure.values), options=unsure.options)

    def _option(self, label: str, question: str) -> Option:
        return Option(label=label, question=question, seed_entities=self._request.seed_entities)

    def _entity_options(self, entities: list[Entity], token: Token) -> list[Option]:
        say, question, options = self._say, self._request.question, []
        for entity in entities[:_NAMESAKES_OFFERED]:
            places = [say.pick(countries.country_name(code)) for code in entity.countries[:3]]
            kind = entity.type and say.pick(ontology.type_name(entity.type))
            # An id tells apart only those that read the same.
            alike = sum(other.name == entity.name for other in entities) > 1
            details = [
                d for d in (kind, *places, entity.list_name, entity.id if alike else None) if d
            ]
            label = say.name(entity)
            label = say("aside", text=label, aside=say("comma").join(details)) if details else label
            option = self._option(label, question)
            option.id, option.name = entity.id, entity.name
            if token.end > token.start:
                chosen = f"{say.name(entity)} [{entity.id}]"
                option.question = question[: token.start] + chosen + question[token.end :]
            else:
                option.seed_entities = [
                    entity.id if seed == token.text else seed for seed in option.seed_entities
                ]
            options.append(option)
        return options

    def _no_such_name(self, token: Token) -> Unsure:
        options = self._entity_options(spotting.near_names(self._graph, token.text), token)
        return Unsure("ask_near" if options else "ask_unknown_name", options, text=token.text)

    def _apply_seeds(self) -> None:
        """A seed settles which namesake the question means; else it is what "it" refers to."""
        extra: list[Token] = []
        for text in self._request.seed_entities:
            seed = Token("party", spotting.by_name_or_id(self._graph, text), text, 0, 0)
            if not seed.value:
                raise self._no_such_name(seed)
            named = [
                t for t in tagged(self._tokens, "party") if any(e in t.value for e in seed.value)
            ]
            for token in named:
                token.value = [entity for entity in token.value if entity in seed.value]
            if not named:
                extra += [Token("and", None, "+", 0, 0), seed]
        if not extra:
            return
        pronoun = next(iter(tagged(self._tokens, "it", "they", "its", "their")), None)
        position = self._tokens.index(pronoun) if pronoun else 0
        for token in extra:
            token.clause = pronoun.clause if pronoun else 0
        joint = "poss" if pronoun and pronoun.tag in ("its", "their") else "filler"
        inserted = [*extra[1:], Token(joint, None, "", 0, 0, extra[0].clause)]
        self._tokens[position : position + bool(pronoun)] = inserted

    def _check_words(self) -> None:
        unread = tagged(self._tokens, "unknown") or quantifiers.beyond_plans(self._tokens)
        unread = unread or asides.conditions_among(self._tokens)
        if not unread:
            return
        question, tokens = self._request.question, self._tokens
        first = last = tokens.index(unread[0])
        while last + 1 < len(tokens) and tokens[last + 1] in unread:
            last += 1
        exact = question[tokens[first].start : tokens[last].end]
        chinese = bool(_HAN.search(exact))

        def may_belong(token: Token) -> bool:
            capital = token.text[:1].isupper() and token.start > 0
            return token.end > token.start and (token.tag in ("party", "unknown") or capital)

        while first and may_belong(tokens[first - 1]):
            first -= 1
        while last + 1 < len(tokens) and may_belong(tokens[last + 1]):
            last += 1
        start, end = tokens[first].start, tokens[last].end
        name = Token("unknown", None, question[start:end], start, end)
        elsewhere = tagged([*tokens[:first], *tokens[last + 1 :]], "party")
        includes_party = tagged(tokens[first : last + 1], "party")
        if unread[0].tag == "unknown" and (exact[0].isupper() or not (elsewhere or includes_party)):
            raise self._no_such_name(name)
        options = []
        if chinese and len(exact) > 1:
            options = self._entity_options(spotting.near_names(self._graph, name.text), name)
        words = dict.fromkeys(self._runs(unread))
        raise Unsure("ask_words", options, text=" … ".join(words))

    def _runs(self, unread: list[Token]) -> list[str]:
        runs = (list(run) for inside, run in groupby(self._tokens, unread.__contains__) if inside)
        return [self._request.question[run[0].start : run[-1].end] for run in runs]

    def _check_parties(self) -> None:
        for token in tagged(self._tokens, "party"):
            if len(token.value) > 1:
                raise Unsure("ask_which", self._entity_options(token.value, token), text=token.text)
            token.value = token.value[0]

    def _event_date(self, reading: kinds.Reading) -> When | None:
        """In "what followed Acme's 2024 default", the date is the event's, not the period's."""
        spoken = [token for token in self._tokens if token.tag not in ("filler", "article", "poss")]
        for token in tagged(spoken, "date") if reading.kind == "propagation" else ():
            index = spoken.index(token)
            before, after = tag_at(spoken, index - 1), tag_at(spoken, index + 1)
            # 违约在2024年造成了……dates what it brought about.
            closes = after not in ("after", "spread") or is_among(spoken[index + 1], "after")
            when: When | None = token.value
            if (
                when
                and when.first
                and when.last
                and (after == "event" or (before == "event" and closes))
            ):
                return when
        return None

    def _dates(self, reading: kinds.Reading) -> tuple[date, Period | None]:
        request = self._request
        written = tagged(self._tokens, "date")
        whens = {token.value for token in written}
        text = " … ".join(token.text for token in written)
        if None in whens or len(whens) > 1:
            raise Unsure("ask_date", text=text)
        when: When | None = whens.pop() if whens else None
        if when and self._event_date(reading):
            when = When(when.first, None)
        if when and when.point and when.first and reading.kind == "timeline":
            when = When(when.first, when.last)
        as_of, period = request.as_of, request.time_range
        if when and when.point:
            conflict, as_of = as_of not in (None, when.last), when.last
        elif when:
            conflict, period = period not in (None, when[:2]), (when.first, when.last)
        else:
            conflict = False
            past = reading.past and not tagged(self._tokens, "now")
            if not (as_of or period) and (past or tagged(self._tokens, "ever")):
                period = (None, None)
        if conflict:
            raise Unsure("ask_date_conflict", text=text)
        if period is None:
            return as_of or request.today, None
        start, end = period[0], period[1] or as_of or request.today
        end = min(end, as_of or end)
        if start and start > end:
            raise InputError(
                f"The period begins on {start}, after it ends on {end}. Put the earlier date first."
            )
        return as_of or request.today, Period(start=start, end=end)
