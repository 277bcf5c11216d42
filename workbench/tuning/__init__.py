"""Finding values: what can be measured, what may move, and the search between them."""
