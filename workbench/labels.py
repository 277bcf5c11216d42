"""A field's path in the words that the inspector uses."""

from physics import paths
from physics.params import Kind, declared


def label_of(path: str) -> str:
    """The inspector's labels, such as "Front wheels › Suspension Spring › Spring"."""
    names, labels = path.split("."), list[str]()
    for end, name in enumerate(names):
        parent = paths.field_at(".".join(names[:end])) if end else paths.ROOT
        if parent.name == "wheels" and parent.kind is Kind.LIST:
            labels[-1] = f"Wheel {name}" if name.isdigit() else f"{name.capitalize()} wheels"
        elif parent.kind is Kind.GROUP:
            labels.append(declared(parent.type)[name].label)
        else:
            labels[-1] += f" {name.capitalize()}"
    return " › ".join(labels)
