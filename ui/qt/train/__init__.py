"""The Train page: exercises, reviews in bulk, repertoires and a player's page."""
