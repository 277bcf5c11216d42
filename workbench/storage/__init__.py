"""Opening, saving and applying users' files."""
