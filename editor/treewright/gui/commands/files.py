"""The File menu. The work is done by `gui.files`."""

from ..actions import Action
from ..dialogs.export import export
from .conditions import has_sentence

ACTIONS = [
    Action("new", "New", "File", lambda w: w.files.new(), ("Ctrl+N",)),
    Action("new-from-clipboard", "New from Clipboard", "File", lambda w: w.files.paste(), ("Ctrl+Shift+V",)),
    Action("open", "Open…", "File", lambda w: w.files.choose_files(), ("Ctrl+O",)),
    Action("open-folder", "Open Folder…", "File", lambda w: w.files.choose_folder(), ("Ctrl+Shift+O",)),
    Action("open-suggestions", "Open as Suggestions…", "File", lambda w: w.files.open_as_suggestions()),
    Action("sample", "The Sample", "File/Open Recent", lambda w: w.files.open_sample()),
    Action("encoding", "Reopen with Encoding", "File", lambda w: w.files.ask_encoding()),
    Action("save", "Save", "File", lambda w: w.saving.save(w.desk.tab), ("Ctrl+S",), starts_group=True),
    Action("save-as", "Save As…", "File", lambda w: w.saving.save_as(w.desk.tab), ("Ctrl+Shift+S",)),
    Action("save-all", "Save All", "File", lambda w: w.saving.save_all()),
    Action("export", "Export…", "File", export, ("Ctrl+E",), has_sentence),
    Action("close", "Close", "File", lambda w: w.files.close(w.desk.tab), ("Ctrl+W",), starts_group=True),
    Action("quit", "Quit", "File", lambda w: w.close(), ("Ctrl+Q",)),
]
