"""Which row is the header, which kind of table it heads, and which column plays which role."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from fintrace import data
from fintrace.errors import InputError
from fintrace.graph.ontology import label_key
from fintrace.ingest.grid import Grid, without_trailing_blanks
from fintrace.ingest.options import ImportOptions
from fintrace.ingest.values import listing, tidy

Kind = Literal["links", "entities"]

# How a column came by its role, from the surest way down.
_MAPPED, _EXACT, _SPELLING, _FALLBACK = range(4)
_Claims = dict[str, tuple[int, list[int]]]
_ADD_RELATION = ", or add a column 'relation' that holds supplies, owns, ... in each row"


@dataclass(frozen=True)
class Header:
    kind: Kind
    # The header's position among the grid's rows.
    index: int
    headings: list[str]
    # Role to column position.
    positions: dict[str, int]

    @property
    def columns(self) -> dict[str, str]:
        return {role: self.headings[position] for role, position in self.positions.items()}

    @property
    def unused(self) -> list[str]:
        used = self.positions.values()
        return [text for at, text in enumerate(self.headings) if text and at not in used]


def roles(kind: Kind) -> list[str]:
    return list(data.load("columns")[kind])


def check_roles(options: ImportOptions) -> None:
    for role in options.mapping:
        if role not in roles("links") + roles("entities"):
            raise InputError(
                f"--map {role}=...: there is no such role. Links have {', '.join(roles('links'))}; "
                f"entities have {', '.join(roles('entities'))}."
            )


@cache
def _spellings(kind: Kind, role: str, tier: int) -> frozenset[str]:
    entry = data.load("columns")[kind][role]
    words = [role] if tier == _EXACT else entry.get(("spellings", "fallbacks")[tier - _SPELLING])
    return frozenset(map(label_key, words or ()))


def find_column(headings: list[str], wanted: str) -> list[int]:
    """The columns that --map means: those written just so, else those written much the same."""
    key = label_key(wanted)
    return [at for at, text in enumerate(headings) if text == tidy(wanted)] or [
        at for at, text in enumerate(headings) if key and label_key(text) == key
    ]


def _claims(kind: Kind, headings: list[str], options: ImportOptions) -> _Claims:
    """For each role that a column fits: how surely, and the columns that fit it so well."""
    dated = kind == "links" or options.list_name
    wanted = [role for role in roles(kind) if dated or role not in ("start", "end")]
    claims: _Claims = {
        role: (_MAPPED, found)
        for role in wanted
        if role in options.mapping and (found := find_column(headings, options.mapping[role]))
    }
    taken = {at for _, found in claims.values() for at in found}
    keys = [label_key(text) for text in headings]
    for tier in (_EXACT, _SPELLING, _FALLBACK):
        for role in wanted:
            fitting = _spellings(kind, role, tier)
            found = [at for at, key in enumerate(keys) if key in fitting and at not in taken]
            if found and role not in claims:
                claims[role] = (tier, found)
                taken.update(found)
    return claims


def _classify(headings: list[str], options: ImportOptions) -> tuple[Kind, _Claims] | None:
    links, entities = _claims("links", headings, options), _claims("entities", headings, options)
    source = links.get("source") or links.get("source_id")
    target = links.get("target") or links.get("target_id")
    name = entities.get("name")
    if source and target and ("relation" in links or not name or target[0] < _FALLBACK):
        return "links", links
    if not name:
        return ("links", links) if source and "relation" in links else None
    # "company, supplier" read as entities would drop every link without a word.
    keys = {label_key(text) for text in headings}
    signs = "share" in links or keys & set(data.load("columns")["link_signs"])
    if name[0] > _MAPPED and ("relation" in links or (signs and name[0] > _EXACT)):
        return "links", links
    return "entities", entities


def _search(grid: Grid, options: ImportOptions) -> tuple[Kind, int, list[str], _Claims] | None:
    """The first row that names two roles. Failing that, one that names a single role."""
    lone = None
    widest = 0
    for index, row in enumerate(grid.head):
        headings = without_trailing_blanks([tidy(cell) for cell in row])
        filled = sum(map(bool, headings))
        if filled and (found := _classify(headings, options)):
            kind, claims = found
            if len(claims) > 1:
                return kind, index, headings, claims
            # Below a row as wide, a lone word such as "company" is data and not a heading.
            exact = any(tier <= _EXACT for tier, _ in claims.values())
            if filled > widest or (exact and widest == 1 and not lone):
                lone = (kind, index, headings, claims)
        widest = max(widest, filled)
    return lone


def header_score(grid: Grid, options: ImportOptions) -> int:
    """How much of a header the grid has; 0 for none."""
    found = _search(grid, options)
    if found is None:
        return 0
    _, index, _, claims = found
    return len(claims) + len(grid.head[index])


def _settle(role: str, found: list[int], headings: list[str]) -> int:
    if len(found) == 1:
        return found[0]
    names = [headings[at] for at in found]
    if len(set(names)) == 1:
        raise InputError(f"{len(names)} columns are headed {names[0]!r}. Rename all but one.")
    raise InputError(
        f"The columns {listing(names)} could each be the {role}. Choose with --map {role}=COLUMN."
    )


def _check_links(headings: list[str], claims: _Claims) -> None:
    ends = [end for end in ("source", "target") if not claims.keys() & {end, f"{end}_id"}]
    if "relation" not in claims or "source" in ends:
        missing = ends + ["relation"] * ("relation" not in claims)
        raise InputError(
            f"It looks like a table of links, but has no {' or '.join(missing)} column. "
            f"Its columns are {listing(headings)}. Use "
            + " ".join(f"--map {role}=COLUMN" for role in missing)
            + ("" if "relation" in claims else _ADD_RELATION)
            + ". If its rows are entities, use --map name=COLUMN."
        )
    # Beside "subject" and "object", "source" is more likely to be where the row came from.
    tier, found = claims.get("source", (_MAPPED, []))
    if tier == _EXACT and claims.get("target", (_EXACT,))[0] > _EXACT:
        fitting = _spellings("links", "source", _SPELLING) | _spellings(
            "links", "source", _FALLBACK
        )
        rivals = [at for at, text in enumerate(headings) if label_key(text) in fitting]
        _settle("source", found + rivals, headings)


def find_header(grid: Grid, options: ImportOptions) -> Header | None:
    """The grid's header, or None if it holds no table of links or entities."""
    found = _search(grid, options)
    if found is None:
        return None
    kind, index, headings, claims = found
    if kind == "links":
        _check_links(headings, claims)
    positions = {
        role: _settle(role, claims[role][1], headings) for role in roles(kind) if role in claims
    }
    return Header(kind, index, headings, positions)


def likely_headings(grid: Grid) -> list[str]:
    """The first of the widest rows, to show in an error."""
    return max(([c for c in map(tidy, row) if c] for row in grid.head), key=len, default=[])
