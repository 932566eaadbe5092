from protocols.fics.known_keys import known_key, remember_key
from tests.doubles.fics import LOOPBACK, ScriptedServer
from tests.doubles.window import finish, press, until


def test_a_server_that_no_longer_encrypts_is_entered_only_by_choice(window, loop):
    server = finish(ScriptedServer().__aenter__())
    address = f"{LOOPBACK}:{server.port}"
    remember_key(address, "a" * 20)
    window.change_settings(fics_host=LOOPBACK, fics_port=server.port, fics_user="Zoë")
    page = window.open_page("online")
    press(page.form.go)
    finish(server.call()).write(b"login: ")
    until(page.form.trust.isVisible)
    assert page.form.trust.text() == "Go on without encryption" and known_key(address)
    assert page.form.user.text() == "Zoë"
    press(page.form.trust)
    finish(finish(server.call()).admit())
    until(lambda: page.server)
    finish(server.__aexit__())
