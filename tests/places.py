"""Where the checkout and the tests' data are."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
KART = DATA / "unity" / "Kart.prefab"
STORED = DATA / "stored"
