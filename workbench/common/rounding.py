"""Worked-out values that read well in the inspector and in a file."""


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
