"""The feature groups of the KlarTextCoders paper, each a scikit-learn transformer."""
