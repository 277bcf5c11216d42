"""Opening, saving, exporting and recovering cars and runs."""
