# See docs/runs.md.
_target_: hydra_plugins.StageLabSweeper
# Ranks the jobs, and steers a search.
metric: mae
# With a number, Optuna picks that many points. With null, every combination runs.
n_trials: null
# Settings to sweep, in the syntax of the command line, which takes precedence.
params: {}
# Jobs launched at once. null: all of a grid; of a search, hydra.launcher.n_jobs or else one.
max_batch_size: null
# Leave out the jobs that already finished with the same config, data and code.
skip_finished: true
