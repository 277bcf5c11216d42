"""The timeline under the viewport, and what an edit does to a marked stretch."""
