"""What the notebooks are made of: checked parameters, the runs that a chapter shows, and its output."""

from IPython.display import display as show

from ssde.book.display import Table, Text, evidence, not_run, picture, verdicts
from ssde.book.parameters import check_parameters
from ssde.book.study import Study

__all__ = ["Study", "Table", "Text", "check_parameters", "evidence", "not_run", "picture", "show", "verdicts"]
