"""What `knights cutechess` needs to mean what cutechess-cli means and print what it prints."""
