"""Getting a tune into the game: the Export dialog, the review of changes, and backups."""
