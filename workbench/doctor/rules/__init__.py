"""The doctor's rules, by subject."""
