# Sends the training sentences to Google.
_target_: stage_lab.backends.translation.GoogleTranslator
timeout_seconds: 10
pause_seconds: 0.5
retries: 4
