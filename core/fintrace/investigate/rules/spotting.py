"""Finds the graph's entities in a question, and near names for those that it lacks."""

from collections.abc import Iterator

from fintrace.graph import layout, names
from fintrace.graph.snapshot import Entity, Snapshot

_LONGEST_NAME = 48
# A name may hold a comma or a full stop, but never these.
_NEVER_INSIDE = frozenset("?!;。、")
_MAX_NAMESAKES = 50
NEAR_NAMES = 8
_NEAR_ENOUGH = 72
# A larger graph is first narrowed to the names that share a piece of text with the one sought.
_MAX_COMPARED = 200_000


def _spelled(atoms: list[str]) -> list[str]:
    return [word for atom in atoms for word in names.WORD.findall(atom)]


def spot(graph: Snapshot, atoms: list[str]) -> Iterator[tuple[int, int, list[Entity], bool]]:
    """Each run of atoms that names entities, and whether it gives their name in full."""
    words = [_spelled([atom]) for atom in atoms]
    runs: list[tuple[int, int, names.Name]] = []
    keys: list[tuple[int, str]] = []
    owners: list[int] = []
    for start in range(len(atoms)):
        parts: list[str] = []
        for end in range(start, min(start + _LONGEST_NAME, len(atoms)) if words[start] else start):
            if atoms[end] in _NEVER_INSIDE:
                break
            parts += words[end]
            if words[end]:
                name = names.name_of(parts)
                keys.append((layout.BY_NAME, name.key))
                keys += [(layout.BY_LOOSE_NAME, key) for key in name.loose_keys]
                owners += [len(runs)] * (len(keys) - len(owners))
                runs.append((start, end + 1, name))
    hits: dict[int, dict[int, list[int]]] = {}
    for run, (kind, _), bearers in zip(owners, keys, graph.find(keys), strict=True):
        if bearers:
            hits.setdefault(run, {}).setdefault(kind, []).extend(bearers[:_MAX_NAMESAKES])
    for run, found in hits.items():
        start, end, name = runs[run]
        if entities := _best(graph, name, found):
            yield start, end, entities, layout.BY_NAME in found


def _best(graph: Snapshot, name: names.Name, found: dict[int, list[int]]) -> list[Entity]:
    loose = [graph.entity(n) for n in dict.fromkeys(found.get(layout.BY_LOOSE_NAME, []))]
    loose = [entity for entity in loose if _form_fits(name, entity)]
    exact = [graph.entity(n) for n in found.get(layout.BY_NAME, [])]
    if exact and all(entity.list_name for entity in exact):
        # "Acme" is a list's alias, and also the user's Acme Ltd, whose records matter too.
        by_alias = all(names.read_name(entity.name).key != name.key for entity in exact)
        exact += [entity for entity in loose if by_alias and not entity.list_name]
    candidates = exact or loose
    # Paths from the user's own record cross to a list's namesakes anyway, and say so.
    for entity in candidates if len(candidates) > 1 else ():
        others = [other for other in candidates if other is not entity]
        twins = set(graph.twins_of(entity.number))
        if not entity.list_name and all(o.list_name and o.number in twins for o in others):
            return [entity]
    return candidates


def _form_fits(name: names.Name, entity: Entity) -> bool:
    """Acme GmbH is not Acme Ltd, though "Acme" and "the Acme company" may be either."""
    forms = set(name.forms) - {"co"}
    held = {form for text in (entity.name, *entity.aliases) for form in names.read_name(text).forms}
    # "As" is a word as well as a legal form.
    return not forms or bool(forms & held) or (not held and "as" not in forms)


def by_id(graph: Snapshot, text: str) -> list[Entity]:
    bearers = [graph.entity(n) for n in graph.find([(layout.BY_ID, text.strip())])[0]]
    return [entity for entity in bearers if entity.id == text.strip()] or bearers


def by_name_or_id(graph: Snapshot, text: str) -> list[Entity]:
    """The entities that a whole text names."""
    name = names.read_name(text)
    keys = [(layout.BY_NAME, name.key), *((layout.BY_LOOSE_NAME, k) for k in name.loose_keys)]
    found: dict[int, list[int]] = {}
    for (kind, _), bearers in zip(keys, graph.find(keys), strict=True):
        found.setdefault(kind, []).extend(bearers[:_MAX_NAMESAKES])
    identified = by_id(graph, text)
    if len(identified) == 1 and identified[0].id == text.strip():
        return identified
    return _best(graph, name, found) or identified


def near_names(graph: Snapshot, text: str) -> list[Entity]:
    """Entities with a name like this one, likest first."""
    # Imported here: only a question that names nobody pays for them.
    import pyarrow as pa
    import pyarrow.compute as pc
    from rapidfuzz import fuzz, process

    table = graph.entity_table
    aliases = table["aliases"]
    spellings = pa.chunked_array([*table["name"].chunks, *pc.list_flatten(aliases).chunks])
    rows = pa.chunked_array(
        [pa.arange(0, len(table)), *pc.list_parent_indices(aliases).chunks], pa.int64()
    )
    sought = " ".join(names.read_name(text).core)
    if len(spellings) > _MAX_COMPARED:
        longest = max(text.split() or [text], key=len)
        shares = pc.match_substring(spellings, longest[:4], ignore_case=True)
        spellings, rows = (c.filter(shares)[:_MAX_COMPARED] for c in (spellings, rows))
    cores = [" ".join(names.read_name(each).core) for each in spellings.to_pylist()]
    likely = process.extract(
        sought, cores, scorer=fuzz.WRatio, score_cutoff=_NEAR_ENOUGH, limit=20 * NEAR_NAMES
    )
    # WRatio likes any name that lies inside the one sought, however short.
    likely = [match for match in likely if 2 * len(match[0]) >= len(sought)]
    likely.sort(key=lambda match: -match[1] - fuzz.ratio(sought, match[0]) / 2)
    entities = map(graph.entity, dict.fromkeys(rows[match[2]].as_py() for match in likely))
    return [entity for entity in entities if entity.type != "list"][:NEAR_NAMES]
