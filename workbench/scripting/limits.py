"""Scripts are untrusted. Past one of these limits, the cause is named and they do not drive."""

MOST_FILE_BYTES = 1 << 20
MOST_FILES = 300  # That are parsed for one car.
DEEPEST_SYNTAX = 200
DEEPEST_CALLS = 32
MOST_TURNS = 256  # Of a loop in a frame or a step.
MOST_ITEMS = 4096  # In one collection.
LONGEST_TEXT = 1 << 16
MOST_STEPS = 2_000_000  # Of the evaluator.
MOST_SECONDS = 10.0
