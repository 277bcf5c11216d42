"""Scripts are untrusted. Past one of these limits, the cause is named and they do not drive."""

MOST_FILE_BYTES = 1 << 20
MOST_FILES, MOST_PARSED_BYTES = 300, 4 << 20  # That are parsed for one car.
MOST_PARSING_SECONDS = 3.0  # Of one file.
DEEPEST_SYNTAX = 200
DEEPEST_CALLS = 32
MOST_TURNS = 256  # Of a loop in a frame or a step.
MOST_ITEMS = 4096  # In one collection.
MOST_BINDINGS = 256  # Of one input action, with the parts of its composites.
LONGEST_TEXT = 1 << 16
MOST_STEPS = 2_000_000  # Of the evaluator.
MOST_SECONDS = 10.0
