"""What the neural predictors share: one encoder wrapper and one training loop."""
