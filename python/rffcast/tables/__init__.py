"""Tables as people save them, read into clean columns. The command line uses this; it needs pandas."""

from rffcast.tables._clean import Table, read_table
from rffcast.tables._encode import Encoder

__all__ = ["Encoder", "Table", "read_table"]
