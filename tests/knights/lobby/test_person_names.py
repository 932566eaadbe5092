import pytest

from knights.lobby.names import Refusal, check_handle, person_name, plain_handle


@pytest.mark.parametrize(
    ("name", "handle"),
    [("Zoë", "Zoe"), ("Anna  B", "AnnaB"), ("O’Neil", "ONeil"), ("Groß", "Gross")],
)
def test_a_name_has_a_plain_handle(name, handle):
    assert plain_handle(person_name(name)) == handle


def test_names_that_plain_letters_cannot_tell_apart_get_different_handles():
    names = [
        "李明",
        "王芳",
        "Иван",
        "Anna 1",
        "Anna 2",
        "मीना",
        "मोना",
        "Al",
        "Bo",
        "Søren",
        "Maximiliana Featherstone",
    ]
    handles = {plain_handle(person_name(name)) for name in names}
    assert len(handles) == len(names)
    for handle in handles:
        check_handle(handle)


@pytest.mark.parametrize("name", ["", "=Ann", "Ann\nBob", "Ann\u202e", "A" * 41, "\u0410nn", "<b>"])
def test_what_could_forge_or_mislead_is_refused(name):
    with pytest.raises(Refusal):
        person_name(name)


@pytest.mark.parametrize(
    ("disguise", "name"),
    [
        ("Tom\u3164", "Tom"),
        ("T\u0585m", "Tom"),
        ("\ua4d4om", "Tom"),
        ("\u13aanna", "Anna"),
        ("Ann\u0251", "Anna"),
        ("\u0391\u039d\u039d\u0391", "ANNA"),
        ("\u041c\u0430\u0445", "Max"),
        ("Al\u034f", "Al"),
        ("Anna 1.", "Anna 1"),
        ("李明\u3164", "李明"),
    ],
)
def test_a_name_that_looks_like_another_needs_its_handle(disguise, name):
    assert plain_handle(person_name(disguise)) == plain_handle(name)
