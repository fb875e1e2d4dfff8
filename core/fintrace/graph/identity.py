"""Decides which rows are one entity, and which entities merely might be.

The user's own tables share one scope, and each list has its own. Within a scope rows join on
their id, else on their name. Across scopes only an identifier joins: a name makes a candidate.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import xxhash

from fintrace.graph import names, ontology
from fintrace.graph.sources import Source

OWN_SCOPE = ""
_LIST_SCOPE = "list"
# Shorter numbers recur from one register to the next.
_MIN_TELLING_DIGITS = 7


class Party(NamedTuple):
    """A row of a source's parties table, with `record` in the snapshot's numbering."""

    source: int
    record: int | None
    id: str | None
    name: str | None
    declared: bool
    type: str | None
    countries: list[str] | None
    aliases: list[str] | None
    identifiers: list[str] | None


@dataclass(slots=True, eq=False)
class Entity:
    scope: str
    given_id: str | None
    name: str | None = None
    parsed: names.Name | None = None
    declared: bool = False
    type: str | None = None
    record: int | None = None
    # A bit for each source that names it.
    sources: int = 0
    countries: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    # Ids in lists whose records were joined to it by an identifier.
    other_ids: tuple[str, ...] = ()
    merged_into: "Entity | None" = None
    number: int = -1

    @property
    def id(self) -> str:
        if self.given_id is None:
            key = (self.parsed or names.read_name(self.name or "")).key
            seed = f"{self.scope}|{key}|{self.countries}"
            return "ent_" + xxhash.xxh3_64_hexdigest(seed.encode())[:12]
        prefix = ontology.label_key(self.scope).replace("_", "-")
        return f"{prefix}:{self.given_id}" if prefix else self.given_id

    @property
    def is_list(self) -> bool:
        return self.scope == _LIST_SCOPE

    @property
    def on_list(self) -> bool:
        return self.scope not in (OWN_SCOPE, _LIST_SCOPE)

    def absorb(self, other: "Party | Entity") -> None:
        """Take in another report. A row that describes a party outranks one that mentions it."""
        if other.name and (self.name is None or (other.declared and not self.declared)):
            former, self.name, self.parsed = self.name, other.name, None
            self.declared, self.record = other.declared, other.record
        else:
            former = other.name
        if self.record is None and other.name:
            self.record = other.record
        self.type = self.type or other.type
        if other.aliases or (former and former != self.name):
            spellings = _merged(self.aliases, [former or "", *(other.aliases or ())])
            self.aliases = tuple(each for each in spellings if each and each != self.name)
        if other.countries:
            self.countries = _merged(self.countries, other.countries)
        if other.identifiers:
            self.identifiers = _merged(self.identifiers, other.identifiers)

    def spellings(self) -> Iterator[tuple[str, names.Name]]:
        if self.name is not None:
            self.parsed = self.parsed or names.read_name(self.name)
            yield self.name, self.parsed
        for alias in self.aliases:
            yield alias, names.read_name(alias)


def _merged(known: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*known, *more)))


def _countries_agree(left: Iterable[str] | None, right: Iterable[str] | None) -> bool:
    return not left or not right or not set(left).isdisjoint(right)


def could_be_one(left: Entity, right: Entity) -> bool:
    """False for a person and a ship, or a ship and a company."""

    def family(entity: Entity) -> str | None:
        if entity.type and ontology.is_known_type(entity.type):
            return ontology.type_lineage(entity.type)[-1]
        return "organization" if entity.parsed and entity.parsed.forms else None

    families = family(left), family(right)
    return None in families or families[0] == families[1]


@dataclass
class Identities:
    entities: list[Entity] = field(default_factory=list)
    # The entity of each party; None for an addition to an id that nothing names.
    of_party: list[Entity | None] = field(default_factory=list)
    candidates: list[tuple[Entity, Entity]] = field(default_factory=list)


def resolve(parties: list[Party], sources: list[Source]) -> Identities:
    return _Resolver(parties, sources).run()


class _Resolver:
    def __init__(self, parties: list[Party], sources: list[Source]) -> None:
        self.parties = parties
        self.scopes = [source.list_name or OWN_SCOPE for source in sources]
        self.found = Identities(of_party=[None] * len(parties))
        self.by_name: dict[str, dict[str, list[Entity]]] = defaultdict(dict)
        self.by_alias: dict[str, dict[str, list[Entity]]] = defaultdict(dict)
        self.undecided: dict[tuple[str, str, tuple[str, ...]], Entity] = {}

    def run(self) -> Identities:
        unnumbered = self._join_on_ids()
        self._pair_namesakes_from_separate_files()
        # Rows that say most go first, so that a bare name meets all the entities it could mean.
        unnumbered.sort(key=lambda n: (not self.parties[n].declared, not self.parties[n].countries))
        for number in unnumbered:
            self._join_on_name(number)
        self._join_on_identifiers()
        found = self.found
        found.entities = [e for e in found.entities if e.name and not e.merged_into]
        for number, entity in enumerate(found.entities):
            entity.number = number
        found.of_party = [_survivor(e) if e and e.name else None for e in found.of_party]
        found.candidates = [(_survivor(a), _survivor(b)) for a, b in found.candidates]
        return found

    def _new(self, scope: str, given_id: str | None) -> Entity:
        self.found.entities.append(Entity(scope, given_id))
        return self.found.entities[-1]

    def _assign(self, number: int, entity: Entity) -> None:
        party = self.parties[number]
        entity.absorb(party)
        entity.sources |= 1 << party.source
        self.found.of_party[number] = entity

    def _index(self, entity: Entity) -> None:
        index = self.by_name
        for _, name in entity.spellings():
            bearers = index[entity.scope].setdefault(name.key, [])
            if entity not in bearers[-1:]:
                bearers.append(entity)
            index = self.by_alias

    def _join_on_ids(self) -> list[int]:
        by_id: dict[str, dict[str, Entity]] = defaultdict(dict)
        unnumbered = []
        for number, party in enumerate(self.parties):
            scope, given_id = self.scopes[party.source], party.id
            if party.type == "list" and not party.declared:
                scope, given_id = _LIST_SCOPE, party.name
            if given_id is None:
                unnumbered.append(number)
                continue
            if given_id not in by_id[scope]:
                by_id[scope][given_id] = self._new(scope, given_id)
            self._assign(number, by_id[scope][given_id])
        for entity in by_id[OWN_SCOPE].values():
            # A link table may know a party by its id alone.
            entity.name = entity.name or entity.given_id
        for entity in self.found.entities:
            if entity.name:
                self._index(entity)
        return unnumbered

    def _pair_namesakes_from_separate_files(self) -> None:
        """Two ids in one file are two parties; in two files they may be two numberings."""
        for bearers in self.by_name[OWN_SCOPE].values():
            if len(bearers) < 2:
                continue
            by_files = defaultdict(list)
            for entity in bearers:
                by_files[entity.sources].append(entity)
            for left, right in combinations(by_files, 2):
                if not left & right:
                    self.found.candidates += [
                        (a, b)
                        for a in by_files[left]
                        for b in by_files[right]
                        if _countries_agree(a.countries, b.countries)
                    ]

    def _join_on_name(self, number: int) -> None:
        party = self.parties[number]
        if party.name is None:
            return
        scope, name = self.scopes[party.source], names.read_name(party.name)
        key = name.key
        bearers = self.by_name[scope].get(key) or []
        if not bearers and not party.declared:
            bearers = self.by_alias[scope].get(key) or []
        fitting = [e for e in bearers if _countries_agree(e.countries, party.countries)]
        if len(fitting) > 1:
            # It could be any of them: a party of its own, and a candidate for each.
            label = (scope, key, tuple(party.countries or ()))
            if label not in self.undecided:
                self.undecided[label] = self._new(scope, None)
                self.found.candidates += [(self.undecided[label], each) for each in fitting]
            self._assign(number, self.undecided[label])
            return
        entity = fitting[0] if fitting else self._new(scope, None)
        self._assign(number, entity)
        if not fitting:
            entity.parsed = name
        if not fitting or party.aliases:
            self._index(entity)

    def _join_on_identifiers(self) -> None:
        holders: dict[str, list[tuple[str, Entity]]] = defaultdict(list)
        for entity in self.found.entities:
            for identifier in entity.identifiers if entity.name else ():
                scheme, _, value = names.fold(identifier).rpartition(":")
                if value := names.identifier_value(value):
                    holders[value].append((scheme.strip(), entity))
        for value, held in holders.items():
            by_scope = defaultdict(list)
            for scheme, entity in held:
                by_scope[entity.scope].append((scheme, entity))
            for scopes in combinations(sorted(by_scope), 2):
                left, right = (by_scope[scope] for scope in scopes)
                unique = len({entity for _, entity in left + right}) == 2
                for scheme_a, a in left:
                    for scheme_b, b in right:
                        same_scheme = scheme_a == scheme_b or not (scheme_a and scheme_b)
                        self._weigh_identifier(a, b, value, certain=unique and same_scheme)

    def _weigh_identifier(self, a: Entity, b: Entity, value: str, *, certain: bool) -> None:
        keep, drop = _survivor(a), _survivor(b)
        if keep is drop or not could_be_one(keep, drop):
            return
        telling = not value.isdigit() or len(value) >= _MIN_TELLING_DIGITS
        same_name = not _name_keys(a).isdisjoint(_name_keys(b))
        agreeing = same_name or (telling and _countries_agree(a.countries, b.countries))
        if certain and agreeing and keep.scope != drop.scope:
            declared, keep.declared = keep.declared, True  # the user's own name for it stays
            keep.absorb(drop)
            keep.declared = declared
            keep.other_ids += (drop.id, *drop.other_ids)
            drop.merged_into = keep
        elif telling:
            self.found.candidates.append((a, b))


def _name_keys(entity: Entity) -> set[str]:
    return {key for _, name in entity.spellings() for key in name.loose_keys}


def _survivor(entity: Entity) -> Entity:
    while entity.merged_into:
        entity = entity.merged_into
    return entity
