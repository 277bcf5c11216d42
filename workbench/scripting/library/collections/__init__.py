"""Arrays, the generic collections and LINQ."""

from workbench.scripting.library.collections.items import (
    Array,
    List,
    array_of_entries,
    new_array,
    new_list,
)

__all__ = ["Array", "List", "array_of_entries", "new_array", "new_list"]
