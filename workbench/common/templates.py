"""The Jinja templates that lie beside the code that fills them in."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Template


@cache
def template(path: Path) -> "Template":
    """In an HTML file, every value is escaped."""
    from jinja2 import Environment, StrictUndefined  # Most commands fill in no template.

    return Environment(
        autoescape=path.suffix == ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    ).from_string(path.read_text(encoding="utf-8"))
