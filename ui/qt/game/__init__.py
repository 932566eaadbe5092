"""The parts that show one game, wherever it is played."""
