"""Many runs under one MLflow parent: grids and Optuna searches."""
