"""The tournaments of a Knights server: for players, spectators and the director."""
