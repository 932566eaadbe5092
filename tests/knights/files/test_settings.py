import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.files import settings
from knights.files.settings import Settings, settings_file
from knights.text.errors import KnightsError
from tests.doubles.system import needs_detector, needs_links

CLEAN = 'name = "Zoë Müller"\ntheme = "dark"\nlevel = 7\n[engine_options.stockfish]\nHash = "64"\n'
WANTED = Settings(
    name="Zoë Müller",
    theme="dark",
    rating=1750,
    second_rating=1750,
    engine_options={"stockfish": {"Hash": "64"}},
)


def write(data):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_bytes(data.encode() if isinstance(data, str) else data)


def test_without_a_file_the_defaults_hold():
    assert settings.load() == Settings()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace('"dark"', "' Dark '  # easier on the eyes"),
        CLEAN.replace('"64"', "64"),
    ],
)
@needs_detector
def test_a_file_as_people_save_it_gives_the_clean_result(saved):
    write(saved)
    assert settings.load() == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ntheme = dark", "line 2"),
        ("theme = “dark”", "line 1"),
        ('theme = "blue"', "theme must be one of system, light, dark"),
        ('level = "5"', "level must be a whole number"),
        ("level = true", "level must be a whole number"),
        ("level = 11", "level must be from 1 to 10"),
        ('sound = "no"', "sound must be true or false"),
        ('colour = "black"', "'colour' is not a setting"),
        ("level =\xa05\n", r"in 'level =\\xa05'"),
        ('version = "1"', "version must be a whole number"),
        ("version = 2", "version 2"),
        ("engine_options = 3", r"\[engine_options.stockfish\]"),
        ("[engine_options.x]\nHash = [1]", "'Hash' must be"),
        pytest.param("a = " + "[" * 5000, "Cannot read", id="deep"),
        pytest.param("#" * 1_000_001, "too large", id="large"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_never_overwritten(text, cause):
    write(text)
    with pytest.raises(KnightsError, match=cause):
        settings.load()
    with pytest.raises(KnightsError):
        settings.save(rating=500)
    assert settings_file().read_text() == text


def test_two_copies_keep_each_others_changes():
    settings.save(theme="dark")
    settings.save(rating=2250)
    assert settings.load() == Settings(theme="dark", rating=2250)
    assert "version = 1" in settings_file().read_text()


def test_saving_changes_only_what_changed():
    before = (
        "# Mine\nrating = 1750  # for now\ntheme = ' Dark '\n\n"
        "[engine_options.stockfish]\n# Plenty\nHash = 64\nThreads = 2\nPonder = true\n"
    )
    write(before.replace("\n", "\r\n"))
    settings_file().chmod(0o640)
    mode = settings_file().stat().st_mode
    options = {"stockfish": {"Hash": "64", "Threads": "4"}}
    settings.save(rating=2000, theme="dark", sound=True, language="de", engine_options=options)
    after = (
        "# Mine\nrating = 2000  # for now\ntheme = ' Dark '\nlanguage = \"de\"\n\n"
        '[engine_options.stockfish]\n# Plenty\nHash = 64\nThreads = "4"\n'
    )
    assert settings_file().read_bytes().decode() == after.replace("\n", "\r\n")
    assert settings_file().stat().st_mode == mode


@pytest.mark.parametrize(
    "options",
    [
        "engine_options = {stockfish = {Hash = 64}}",
        "engine_options.stockfish.Hash = 64",
        "[engine_options]\nstockfish.Hash = 64",
        "[engine_options]\nstockfish = {Hash = 64}",
        "[engine_options]\n[engine_options.stockfish]\nHash = 64",
    ],
)
def test_options_can_be_saved_however_their_tables_are_written(options):
    write(options)
    wanted = {"stockfish": {"Hash": "64", "Threads": "2"}, "lc0": {"Backend": "blas"}}
    settings.save(engine_options=wanted, rating=1250)
    assert settings.load() == Settings(engine_options=wanted, rating=1250)
    settings.save(engine_options={})
    assert settings.load() == Settings(rating=1250)


def test_a_value_that_could_not_be_loaded_is_not_saved():
    with pytest.raises(KnightsError, match="language must be one of system, en, de, es"):
        settings.save(language="fr")
    assert not settings_file().exists()


@needs_links
def test_a_linked_file_stays_linked(tmp_path):
    kept = tmp_path / "dot files é.toml"
    kept.write_text("")
    settings_file().parent.mkdir(parents=True)
    settings_file().symlink_to(kept)
    settings.save(rating=2250)
    assert "rating = 2250" in kept.read_text()


def test_a_folder_that_cannot_be_made_is_named(home):
    (home / "config").write_text("in the way")
    with pytest.raises(KnightsError, match="Cannot save the settings"):
        settings.save(rating=500)


words = st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), max_size=12)


@given(name=words, options=st.dictionaries(words, st.dictionaries(words, words), max_size=2))
def test_any_text_survives_saving(name, options):
    settings.save(name=name, engine_options=options)
    assert settings.load() == Settings(name=name, engine_options=options)


def test_the_keys_level_and_chess960_count_until_their_successors_are_saved():
    path = settings.settings_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("level = 10\nchess960 = true\n")
    assert settings.load() == Settings(rating=0, second_rating=0, variant="chess960")
    settings.save(rating=750, variant="standard")
    assert settings.load() == Settings(second_rating=0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [('variant = "shogi"', "does not play 'shogi'"), ("rating = 3", "from 250 to 2250")],
)
def test_an_unknown_variant_or_rating_is_named(line, cause):
    path = settings.settings_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(line)
    with pytest.raises(KnightsError, match=cause):
        settings.load()
