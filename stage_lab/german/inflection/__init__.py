"""The forms of verbs and nouns, from the two lists beside this file."""
