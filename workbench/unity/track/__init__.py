"""A Unity scene as a track: what is solid in it, what is drawn, and where cars stand."""
