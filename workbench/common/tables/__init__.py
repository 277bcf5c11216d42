"""Columns of numbers in CSV, as programs, people and spreadsheets save them."""

from workbench.common.tables.any_columns import read_table
from workbench.common.tables.columns import Table
from workbench.common.tables.timed_columns import read_columns
from workbench.common.tables.writing import write_columns

__all__ = ["Table", "read_columns", "read_table", "write_columns"]
