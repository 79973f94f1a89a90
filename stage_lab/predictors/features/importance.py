"""Ranking features by a random forest, and keeping the best (KlarTextCoders §5.1)."""

from collections.abc import Mapping, Sequence
from typing import Any

from sklearn.ensemble import RandomForestClassifier

from stage_lab.monitor import Monitor

BARS = 20


def select(
    matrix: Any,
    counts: Sequence[int],
    names: Mapping[str, Sequence[str]],
    top_per_group: int | None,
    top_overall: int | None,
    seed: int,
    monitor: Monitor,
) -> list[int]:
    """The columns within both limits. `names` lists each group's features in column order.

    Reports each group's ranking and the overall one.
    """
    labels = [(group, name) for group in names for name in names[group]]

    def ranked(title: str, columns: Sequence[int]) -> list[int]:
        """Best first, by the impurity importances in a forest that sees only `columns`."""
        forest = RandomForestClassifier(random_state=seed).fit(matrix[:, columns], counts)
        pairs = zip(columns, forest.feature_importances_.tolist(), strict=True)
        importances = dict(sorted(pairs, key=lambda pair: -pair[1]))
        rows = [
            {"group": labels[column][0], "feature": labels[column][1], "importance": importance}
            for column, importance in importances.items()
        ]
        monitor.table(f"importance_{title}", rows)
        best = list(importances)[:BARS]
        monitor.bar_chart(f"importance_{title}", {labels[c][1]: importances[c] for c in best})
        return list(importances)

    kept = set()
    for group in names:
        if columns := [column for column, label in enumerate(labels) if label[0] == group]:
            kept.update(ranked(group, columns)[:top_per_group])
    overall = ranked("overall", list(range(len(labels))))
    return sorted([column for column in overall if column in kept][:top_overall])
