_target_: stage_lab.predictors.llm.PromptedLLM
# A transformers name or folder; with base_url, the name that the endpoint knows.
chat_model: null
# An OpenAI-compatible endpoint, usually ending in /v1. Its key goes in the variable
# STAGE_LAB_LLM_KEY, never here.
base_url: null
# count or spans
task: count
# A version in stage_lab/predictors/llm/prompts/, or a TOML file with the keys that you change.
prompts: v1
# The number of solved examples, or all. They are drawn evenly from the training rows with one, two
# and more statements.
shots: 6
# Take the training sentences that are most like the one asked about instead.
similar: false
# Write each example as one line, and not as a question and a reply. With shots=all or
# similar=true they always are.
compact: false
# Show the rule parser's answer after each sentence.
rule_hints: false
# Ask for step-by-step reasoning before a last line "Answer: ...".
reasoning: false
# The longest reply. null means 8 for a count or probe, 128 for spans, and 512 more with
# reasoning. Raise it for a model that always thinks first.
max_tokens: null
# Also score the yes/no probes of single rules.
probes: false
# Draws the examples and goes to the endpoint. Decoding is greedy (temperature 0).
seed: ${seed}

# For a local model.
device: auto

# For an endpoint: the number of open requests.
concurrency: 4
# Seconds to wait for it to send anything.
timeout: 60
# Further tries after a timeout, a lost connection, 429 or 5xx. The pauses grow, or follow
# Retry-After if that is at most two minutes.
retries: 4
# Stop if the server's token counts show that it drops a part of the prompt.
check_context: true
# Further fields of each request; null leaves one out, as in
# '+model.request_fields={seed:null,top_p:0.9}'
request_fields: {}
