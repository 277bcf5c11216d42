"""Dictionary and KeyValuePair. Items keep the order in which they were added."""

from workbench.scripting.csharp.syntax import VAR, Type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import TRUE, Node
from workbench.scripting.library.collections import queries
from workbench.scripting.library.collections.items import (
    COUNTED,
    NONE,
    Entries,
    Items,
    any_of,
    equal,
    first_index,
    fixed,
    is_one_object,
    under,
)
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.registry import Int, getter, method, setter
from workbench.scripting.runtime.values import NULL, Function, Place, Struct, Value


class KeyValuePair(Struct, defaults=(NULL, NULL)):
    Key: Value
    Value: Value


class Column(Items):
    """A dictionary's keys, or its values."""

    type_names = COUNTED


class Dictionary(Iterable):
    type_names = ("Dictionary", "IDictionary", "IReadOnlyDictionary", *COUNTED)

    def __init__(self, run: Run, key_type: Type, value_type: Type) -> None:
        self.keys, self.values = Column(run, key_type), Column(run, value_type)

    def entries(self, run: Run) -> Entries:
        # Until the walks have settled, more keys than values may be thought possible.
        pairs = zip(self.keys.entries(run), self.values.entries(run), strict=False)
        return [(is_there, KeyValuePair(key, value)) for (is_there, key), (_, value) in pairs]

    def found(self, run: Run, key: Value) -> Entries:
        """Each value, with the condition that it is the key's."""
        entries = self.entries(run)
        return [(fixed(run, t & equal(run, pair.Key, key)), pair.Value) for t, pair in entries]


def _made(run: Run, types: tuple[Type, ...], keys: Entries, values: Entries) -> Dictionary:
    key_type, value_type, *_ = (*types, VAR, VAR)
    made = run.allocate(lambda: Dictionary(run, key_type, value_type))
    made.keys.fill(run, keys)
    made.values.fill(run, values)
    return made


@method("KeyValuePair.new", "KeyValuePair.Create")
def new_pair(run: Run, key: Value, value: Value) -> KeyValuePair:
    key_type, value_type, *_ = (*run.type_arguments, VAR, VAR)
    return KeyValuePair(run.converted(key, key_type), run.converted(value, value_type))


@method("Dictionary.new")
def new(run: Run, capacity: Int = NONE) -> Dictionary:
    return _made(run, run.type_arguments, [], [])


@method("Dictionary.new")
def copy(run: Run, dictionary: Dictionary) -> Dictionary:
    keys, values = dictionary.keys.entries(run), dictionary.values.entries(run)
    return _made(run, run.type_arguments, keys, values)


@method("IEnumerable.ToDictionary")
def to_dictionary(
    run: Run, this: Iterable, key_selector: Function, element_selector: Function | None = None
) -> Dictionary:
    entries = this.entries(run)
    values = queries.results(run, entries, element_selector) if element_selector else entries
    return _made(run, (), queries.results(run, entries, key_selector), values)


@getter("Dictionary.Count")
def count(run: Run, this: Dictionary) -> Node:
    return this.keys.count(run)


@getter("Dictionary.Keys")
def keys_of(this: Dictionary) -> Column:
    return this.keys


@getter("Dictionary.Values")
def values_of(this: Dictionary) -> Column:
    return this.values


@method("Dictionary.ContainsKey")
def has_key(run: Run, this: Dictionary, key: Value) -> Node:
    return any_of([is_match for is_match, _ in this.found(run, key)])


@method("Dictionary.ContainsValue")
def has_value(run: Run, this: Dictionary, value: Value) -> Node:
    return queries.holds(run, this.values.entries(run), value)


@getter("Dictionary.item")
def item(run: Run, this: Dictionary, key: Value) -> Value:
    value = queries.first_of(this.found(run, key))
    if value is None:
        what = f'The key "{key}"' if isinstance(key, str) else "A key"
        return run.unknown(what, "is not in the dictionary", Severity.EXCEPTION)
    return value


@method("Dictionary.GetValueOrDefault")
def value_or_default(run: Run, this: Dictionary, key: Value, default_value: Value = None) -> Value:
    found = this.found(run, key)
    if default_value is None:
        default_value = queries.default_of(run, this.values, found)
    return queries.first_of(found, run.converted(default_value, this.values.item_type))


@method("Dictionary.TryGetValue")
def try_get(run: Run, this: Dictionary, key: Value, value: Place) -> Node:
    value.set(value_or_default(run, this, key))
    return has_key(run, this, key)


@method("Dictionary.Add", "Dictionary.TryAdd")
def try_add(run: Run, this: Dictionary, key: Value, value: Value) -> Node:
    def add() -> None:
        if all(map(is_one_object, (key, *(each for _, each in this.keys.entries(run))))):
            this.keys.fill(run, [(TRUE, key)])  # So that it is seen never to hold more.
            this.values.fill(run, [(TRUE, value)])
        else:
            this.keys.add(run, key)
            this.values.add(run, value)

    is_new = ~has_key(run, this, key)
    under(run, is_new, add)
    return is_new


@setter("Dictionary.item")
def set_item(run: Run, this: Dictionary, key: Value, value: Value) -> None:
    for index, (is_match, _) in enumerate(this.found(run, key)):
        under(run, is_match, this.values.put, run, NONE + index, value)
    try_add(run, this, key, value)


@method("Dictionary.Remove")
def remove(run: Run, this: Dictionary, key: Value) -> Node:
    index = first_index([is_match for is_match, _ in this.found(run, key)])
    for column in (this.keys, this.values):
        under(run, index >= 0, column.remove_at, run, index)
    return index >= 0


@method("Dictionary.Clear")
def clear(run: Run, this: Dictionary) -> None:
    this.keys.fill(run, [])
    this.values.fill(run, [])
