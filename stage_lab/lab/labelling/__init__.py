"""To and from labelling tools: which sentences to label, and what the labellers made of them."""
