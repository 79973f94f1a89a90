# Train on the rows as they are.
