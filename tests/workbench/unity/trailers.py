"""A truck with a trailer on a joint."""

from tests.prefabs import link


def body(prefab, name, mass, **fields):
    root = prefab.object(name, active=fields.pop("active", 1))
    return root, prefab.add("Rigidbody", root, m_Mass=mass, **fields)


def truck(prefab, trailer_mass=18_000, on_trailer=True, **fields):
    (cab, cab_body) = body(prefab, "Truck", 900)
    trailer, trailer_body = body(prefab, "Trailer", trailer_mass, **fields)
    prefab.wheels(cab)
    holder, other = (trailer, cab_body) if on_trailer else (cab, trailer_body)
    prefab.add("HingeJoint", holder, m_ConnectedBody=link(other))
    return trailer_body
