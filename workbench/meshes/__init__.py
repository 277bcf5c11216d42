"""Users' models: the files that hold them, and how a car or a scene looks."""
