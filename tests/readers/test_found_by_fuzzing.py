"""Files that once raised something other than a refusal, or warned."""

import pytest

from tests.readers.opening import READERS
from workbench import InputError


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("inputs.csv", "0.2,0,0", "1e308,0,0", "over 5,000,000 steps"),
        ("recorded.csv", "0,0.157997131", "1e308,0", "px reaches 1e\\+308"),
    ],
)
def test_refused_with_the_cause(assets, name, old, new, cause):
    path = assets / name
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        READERS[name](path)
