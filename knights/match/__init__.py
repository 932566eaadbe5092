"""What a match decides: schedule, openings, adjudication, statistics and journal."""
