"""The task's CSV format, the datasets and the protocols."""
