"""The main window, and what ties its panels to the document and the drive."""
