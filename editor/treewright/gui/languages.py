"""Languages by name, for people who do not know their codes."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QComboBox, QCompleter

from treewright.scheme.ud import ud_languages


def language_name(code: str) -> str:
    """The English name, or the code if Qt has none."""
    language = QLocale.codeToLanguage(code)
    is_named = language not in (QLocale.Language.AnyLanguage, QLocale.Language.C)
    return QLocale.languageToString(language) if is_named else code


def _titled(code: str) -> str:
    return code if (name := language_name(code)) == code else f"{name} ({code})"


class LanguageBox(QComboBox):
    """Takes the name of one of UD's languages, or any code."""

    def __init__(self, code: str | None) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        codes = sorted(ud_languages(), key=lambda one: (language_name(one) == one, _titled(one)))
        self.addItems(["", *map(_titled, codes)])
        self._codes = {spell(one).lower(): one for spell in (language_name, _titled) for one in codes}
        if (completer := self.completer()) and (line := self.lineEdit()):
            # Completing in place would turn the code `ga` into Galician.
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            line.setPlaceholderText("A name or a code, such as Wolof or wo")
        self.setCurrentText(_titled(code) if code else "")
        self._codes |= {_titled(one).lower(): one for one in filter(None, [code])} | {
            one: one for one in codes
        }

    @property
    def code(self) -> str | None:
        typed = self.currentText().strip().lower()
        return self._codes.get(typed, typed) or None
