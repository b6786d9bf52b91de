"""Makes casual shell requests, each with its command and the folder that it is asked in."""
