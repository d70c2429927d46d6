"""From untouched text to words and sentences, with offsets that point back into it."""
