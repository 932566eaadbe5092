from pathlib import Path

import pytest

from knights.match.filekinds import is_input, is_output


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        ("big.nnue debug.nnue t1.pb.gz engine-debug.exe z.so.1 weights.txt a.ini", (True, False)),
        ("network.log log.001 errors.txt book.lrn experience.bin Debug.txt", (False, True)),
        ("book.bin catalog.dat params_debug.txt config_log.txt", (False, False)),
    ],
)
def test_a_name_tells_input_from_output_only_where_it_is_plain(names, kind):
    assert {(is_input(Path(name)), is_output(Path(name))) for name in names.split()} == {kind}
