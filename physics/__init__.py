"""Numbers in, numbers out: the declarations of a car and the compiled engine that drives it."""
