"""All the actions."""

from . import (
    agreement,
    cells,
    checking,
    correcting,
    files,
    helping,
    importing,
    layers,
    meaning,
    navigation,
    parsing,
    phrases,
    publishing,
    searching,
    sentences,
    tree,
    view,
    words,
)

MENUS = ("File", "Edit", "Annotate", "Go", "Parser", "Search", "Corpus", "Agreement", "View", "Help")
ACTIONS = [
    action
    for module in (
        files,
        importing,
        words,
        tree,
        cells,
        sentences,
        navigation,
        phrases,
        meaning,
        parsing,
        correcting,
        layers,
        searching,
        checking,
        publishing,
        agreement,
        view,
        helping,
    )
    for action in module.ACTIONS
]
ACTIONS.sort(key=lambda action: action.id in ("close", "quit"))
