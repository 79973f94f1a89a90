"""`stage-lab compare`: leaderboards of runs and prediction files."""
