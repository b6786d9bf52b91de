"""Short application functions that the small Python pack is trained on."""
