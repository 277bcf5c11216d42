"""The ways in which scripts read the player's controls."""
