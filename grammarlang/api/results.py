"""What a run produces."""

from dataclasses import dataclass, field

from grammarlang.tables import Table, merge


@dataclass
class Results:
    parts: list[Table] = field(default_factory=list)  # as each training and report made them
    saved: dict[str, str] = field(default_factory=dict)  # each trained model as the text of a .phon file
    notes: list[str] = field(default_factory=list)

    @property
    def tables(self) -> dict[str, Table]:
        return merge(self.parts)

    @property
    def passed(self) -> bool:
        return all(row["holds"] for part in self.parts if part.name == "expectations" for row in part)
