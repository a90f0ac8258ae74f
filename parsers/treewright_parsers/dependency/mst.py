"""The `mst` parser."""

from .biaffine import MstNetwork
from .parser import DependencyParser


class MstParser(DependencyParser):
    network_type = MstNetwork
    network: MstNetwork
