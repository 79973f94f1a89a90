"""The one module that logged MLflow models import. Runs themselves are in `lab/runs/`."""
