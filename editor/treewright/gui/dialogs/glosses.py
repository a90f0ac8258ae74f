"""The table that turns glosses into suggested features."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from treewright.formats.interlinear.glosses import GlossTable
from treewright.treebank import TreewrightError

from ..widgets import STRETCH, Dialog, button, configured, label, row

_GLOSS, _USES, _FEATURES = range(3)


class GlossDialog(Dialog):
    """The glosses in use come first, with those that the table lacks. If `take` refuses, the dialog says why."""

    def __init__(
        self,
        parent: QWidget,
        table: GlossTable,
        uses: Counter[str],
        remark: str,
        take: Callable[[GlossTable], object],
    ) -> None:
        super().__init__(parent, "Features from Glosses", "Save and Suggest")
        self._take = take
        self.table = configured(QTableWidget(0, 3), accessibleName="Glosses", tabKeyNavigation=False)
        self.table.setHorizontalHeaderLabels(["Gloss", "Uses", "Features"])
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(_FEATURES, QHeaderView.ResizeMode.Stretch)
        for gloss in dict.fromkeys([*dict(uses.most_common()), *table.entries]):
            self._add(gloss, uses[gloss], table.entries.get(gloss, ""))
        self.table.setCurrentCell(0, _FEATURES)
        self.remark = label(remark, muted=True, wrap=True)
        hint = (
            "Type features such as Case=Gen|Number=Sing. They are suggested wherever no person has given any."
        )
        self.fill(
            label(hint, wrap=True),
            self.table,
            row(button("&Add a Gloss", self._add_new), STRETCH),
            self.remark,
        )
        self.resize(620, min(620, parent.height() - 20))

    def _add(self, gloss: str, uses: int, features: str) -> None:
        self.table.insertRow(place := self.table.rowCount())
        items = [QTableWidgetItem(text) for text in (gloss, f"{uses:,}" if uses else "", features)]
        items[_USES].setFlags(Qt.ItemFlag.ItemIsEnabled)
        items[_USES].setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for column, item in enumerate(items):
            self.table.setItem(place, column, item)

    def _add_new(self) -> None:
        self._add("", 0, "")
        self.table.setCurrentCell(self.table.rowCount() - 1, _GLOSS)
        self.table.edit(self.table.currentIndex())

    def _text(self, place: int, column: int) -> str:
        item = self.table.item(place, column)
        return item.text().strip() if item else ""

    def accept(self) -> None:
        # This ends an edit that is under way.
        self.table.setFocus()
        pairs = [
            (self._text(place, _GLOSS), self._text(place, _FEATURES))
            for place in range(self.table.rowCount())
        ]
        try:
            self._take(GlossTable({gloss: features for gloss, features in pairs if gloss and features}))
        except TreewrightError as error:
            self.remark.setText(f"⚠ Not saved: {error}")
        else:
            super().accept()
