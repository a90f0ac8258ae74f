"""A text file of rules, to read or to edit."""

from collections.abc import Callable

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from treewright.treebank import TreewrightError

from ..widgets import Dialog, configured, label


class TextDialog(Dialog):
    """`take` is given the text on saving. If it refuses, the dialog stays open and says why."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        remark: str,
        take: Callable[[str], object],
        accept_text: str = "Save",
    ) -> None:
        super().__init__(parent, title, accept_text)
        self._take = take
        self.editor = configured(
            QPlainTextEdit(text), lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, accessibleName=title
        )
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.editor.setTabChangesFocus(True)
        self.remark = label(remark, wrap=True)
        self.fill(self.editor, self.remark)
        self.resize(parent.size() * 0.75)

    def accept(self) -> None:
        try:
            self._take(self.editor.toPlainText())
        except TreewrightError as error:
            self.remark.setText(f"⚠ Not saved: {error}")
        else:
            super().accept()
