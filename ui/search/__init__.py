"""One search over commands, fields, components, metrics and findings."""
