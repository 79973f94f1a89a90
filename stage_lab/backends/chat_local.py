"""A transformers chat model on this machine, decoding greedily."""

import copy
import functools
import itertools
from collections.abc import Sequence
from typing import Any

from stage_lab.backends.chat import Chat, Message, Reply
from stage_lab.backends.huggingface import choose_device, loading, model_version
from stage_lab.errors import StageLabError
from stage_lab.support.cache import fingerprint


@functools.lru_cache(maxsize=1)
def _load(name: str, version: str, device: str) -> tuple[Any, Any]:
    """The tokenizer and the model, kept between calls until the files' `version` changes."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    place = choose_device(device)
    with loading(name):
        # A saved model can name any repository, so neither its code nor a pickle is run.
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise StageLabError(f"'{name}' has no chat template; choose an instruction-tuned model")
        model = AutoModelForCausalLM.from_pretrained(
            name, dtype="auto", trust_remote_code=False, use_safetensors=True
        )
    return tokenizer, model.to(place).eval()


class LocalChat(Chat):
    """Reads what precedes the last message only once, for as long as it stays the same."""

    def __init__(self, name: str, device: str = "auto") -> None:
        self._name, self._version, self._device = name, model_version(name), device
        super().__init__(fingerprint(self._version, device))
        self._prefix: list[int] = []
        self._prefix_state: Any = None

    def _generate(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        import torch

        tokenizer, model = _load(self._name, self._version, self._device)
        prompt = self._encode(tokenizer, messages)
        limit = getattr(model.config, "max_position_embeddings", None)
        if limit and len(prompt) + max_tokens > limit:
            raise StageLabError(
                f"'{self._name}' reads {limit} tokens, but prompt and reply need "
                f"{len(prompt) + max_tokens}; lower model.shots or model.max_tokens"
            )
        # Not the earlier messages alone: Qwen's templates write the last answer differently
        # unless a question follows, and some refuse a conversation without one.
        other = self._encode(tokenizer, [*messages[:-1], {**messages[-1], "content": "?"}])
        pairs = zip(prompt[:-1], other, strict=False)
        prefix = [token for token, _ in itertools.takewhile(lambda p: p[0] == p[1], pairs)]
        ends = model.generation_config.eos_token_id
        ends = list(
            {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}
        )
        ids = torch.tensor([prompt], device=model.device)
        with torch.inference_mode():
            output = model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                cache=self._state_after(model, prefix) if prefix else None,
                max_new_tokens=max_tokens,
                do_sample=False,
                eos_token_id=ends,
            )
        written = output[0, len(prompt) :].tolist()
        text = tokenizer.decode(written, skip_special_tokens=True)
        return Reply(text.strip(), cut_off=written[-1] not in ends)

    def _encode(self, tokenizer: Any, messages: Sequence[Message]) -> list[int]:
        from jinja2 import TemplateError

        try:
            return list(
                tokenizer.apply_chat_template(
                    messages,
                    add_generation_prompt=True,
                    return_dict=False,
                    tokenizer_kwargs={"verbose": False},  # We name an overlong prompt ourselves.
                )
            )
        except TemplateError as error:
            raise StageLabError(
                f"'{self._name}' rejects the prompt ({error}); "
                "choose a model that takes a system message"
            ) from error

    def _state_after(self, model: Any, prefix: list[int]) -> Any:
        """The attention keys and values of the prefix: a copy, because generating extends them."""
        import torch

        if prefix != self._prefix:
            ids = torch.tensor([prefix], device=model.device)
            self._prefix_state = model.base_model(ids, use_cache=True).cache
            self._prefix = prefix
        return copy.deepcopy(self._prefix_state)
