"""The plots and tables that runs, sweeps and comparisons share."""
