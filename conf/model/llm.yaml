_target_: stage_lab.predictors.llm.PromptedLLM
# A transformers name or folder; with base_url, the name that the endpoint knows.
chat_model: null
# An OpenAI-compatible endpoint. Its key goes in the variable STAGE_LAB_LLM_KEY, never here.
base_url: null
# count or spans
task: count
prompts: v1
shots: 6
reasoning: false
# The longest reply; null fits it to the task.
max_tokens: null
# Also score the yes/no probes of single rules.
probes: false
seed: ${seed}

# For a local model.
device: auto

# For an endpoint.
concurrency: 4
timeout: 60
retries: 4
# Further fields of each request; null leaves one out.
request_fields: {}
