"""Files, tables and numbers, with no knowledge of cars."""
