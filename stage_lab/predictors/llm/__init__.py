"""Prompting a chat model, after KlarTextCoders (sections 4.4 and 5.1, appendix B)."""

from stage_lab.predictors.llm.predictor import PromptedLLM

__all__ = ["PromptedLLM"]
