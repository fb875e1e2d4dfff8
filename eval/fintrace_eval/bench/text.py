"""A report as plain text."""

from collections.abc import Iterator, Sequence

from fintrace_eval.bench.report import TARGET_LINKS, Comparison, Report, Traversal


def render(report: Report) -> str:
    machine = report.machine
    memory = f", {machine.memory_gb:g} GB" if machine.memory_gb else ""
    lines = [
        f"{report.links:,} links between {report.entities:,} entities",
        f"{machine.system}, {machine.processor}, {machine.cores} cores{memory}",
        ", ".join(f"{name} {version}" for name, version in machine.versions.items()),
        "",
    ]
    for traversal in report.traversals:
        lines += [*_variants(traversal), ""]
    heading = ("What", "Ours", "Against", "Theirs", "Ratio", "Target", "")
    lines += _table([heading, *map(_comparison, report.comparisons)], right={1, 3})
    if report.links != TARGET_LINKS:
        lines += ["", f"The targets are set for {TARGET_LINKS:,} links, not for this size."]
    return "\n".join(lines)


def _amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:#.3g} {unit}"


def _comparison(row: Comparison) -> Sequence[str]:
    sense, bound = ("as fast", ">=") if row.kind == "speedup" else ("as much", "<=")
    return (
        row.what,
        _amount(row.ours, row.unit),
        row.against,
        _amount(row.theirs, row.unit),
        f"{row.ratio:,.2f}x {sense}",
        "" if row.target is None else f"{bound} {row.target:g}x",
        {True: "met", False: "not met", None: ""}[row.met],
    )


def _variants(traversal: Traversal) -> Iterator[str]:
    yield (
        f"{traversal.hops} hops from {traversal.seeds} seeds reach a median of "
        f"{traversal.median_reached:,} entities. All variants agree on entities and distances."
    )
    rows = [
        (
            variant.library,
            variant.name,
            _amount(variant.trial_ms, "ms"),
            "" if variant.median_ms is None else _amount(variant.median_ms, "ms"),
            "best" if variant.best else "" if variant.paths else "no paths",
        )
        for variant in traversal.variants
    ]
    yield from _table([("Library", "Variant", "Trial", "Median", ""), *rows], right={2, 3})


def _table(rows: Sequence[Sequence[str]], right: set[int]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(
            cell.rjust(widths[column]) if column in right else cell.ljust(widths[column])
            for column, cell in enumerate(row)
        ).rstrip()
