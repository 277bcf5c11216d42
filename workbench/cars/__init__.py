"""A car as users know it, and edits and comparisons of its values."""
