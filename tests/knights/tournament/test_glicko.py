import pytest

from knights.tournament.glicko import Glicko


def test_it_agrees_with_the_worked_example_in_glickmans_paper():
    games = [(Glicko(1400, 30), 1), (Glicko(1550, 100), 0), (Glicko(1700, 300), 0)]
    after = Glicko(1500, 200, 0.06).after(games)
    assert after.rating == pytest.approx(1464.06, abs=0.01)
    assert after.deviation == pytest.approx(151.52, abs=0.01)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


def test_a_rest_widens_the_deviation_up_to_a_newcomers():
    assert Glicko(1500, 200).rested(1).deviation == pytest.approx(200.27, abs=0.01)
    assert Glicko(1700, 200).rested(10**6) == Glicko(1700, 350)


def test_an_upset_raises_the_volatility():
    assert Glicko(1000, 40).after([(Glicko(2400, 40), 1)] * 5).volatility > 0.06
