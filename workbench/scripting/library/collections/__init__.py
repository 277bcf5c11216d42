"""Arrays, the generic collections and LINQ."""
