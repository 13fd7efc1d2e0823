"""What the notebooks are made of: checked parameters, the runs that a chapter shows, and its output."""

from IPython.display import display as show

from ssde.book.display import Table, Text, answer, conclusion, evidence, not_run, source, verdicts
from ssde.book.parameters import check_parameters
from ssde.book.pictures import picture
from ssde.book.study import Study

__all__ = [
    "Study",
    "Table",
    "Text",
    "answer",
    "check_parameters",
    "conclusion",
    "evidence",
    "not_run",
    "picture",
    "show",
    "source",
    "verdicts",
]
