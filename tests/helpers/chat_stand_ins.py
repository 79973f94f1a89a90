"""Stand-ins for chat models: a tiny untrained one, and a scripted endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEMPLATE = (
    "{% for m in messages %}{{ m.role }} {{ m.content }} <end> {% endfor %}"
    "{% if add_generation_prompt %}assistant {% endif %}"
)
# Like Qwen's, it wants a question, and gives an answer that ends the conversation a think block.
THINKING_TEMPLATE = (
    "{% if messages | length < 2 %}{{ raise_exception('no question') }}{% endif %}"
    "{% for m in messages %}{{ m.role }} "
    "{% if m.role == 'assistant' and loop.last %}<think> </think> {% endif %}"
    "{{ m.content }} <end> {% endfor %}{% if add_generation_prompt %}assistant {% endif %}"
)


def save_tiny_chat_model(folder, template=TEMPLATE, context=4096):
    """An untrained one-layer Llama. Some of its replies are usable counts."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    words = ["<unk>", "<end>", "1", "2", "3", "assistant"]
    splitter = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "<unk>"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(
        tokenizer_object=splitter, unk_token="<unk>", eos_token="<end>", chat_template=template
    ).save_pretrained(folder)
    torch.manual_seed(5)  # Most seeds give a model with one reply to everything.
    size = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(words),
        num_hidden_layers=1,
        max_position_embeddings=context,
        initializer_range=1.0,
        eos_token_id=1,
        **size,
    )
    model = LlamaForCausalLM(config)
    # It writes only numbers and stops after "1" or "2". After "3" it rambles until it is cut off.
    model.generation_config.suppress_tokens = [0, 5]
    model.generation_config.sequence_bias = [[[1], -100.0], [[2, 1], 200.0], [[3, 1], 200.0]]
    model.save_pretrained(folder)
    return str(folder)


def says(text, finish_reason="stop", **further):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {}, json.dumps({"choices": [choice], **further})


def fails(status, body="{}", headers=None):
    return status, headers or {}, body


HANGS, DROPS = "hangs", "drops"


class Endpoint(ThreadingHTTPServer):
    """Plays `script`, a response per request. After that `answer` replies to the last message."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.headers = [], [], []
        self.answer = lambda question: says("2")
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        question = request["messages"][-1]["content"]
        response = server.script.pop(0) if server.script else server.answer(question)
        if response == HANGS:
            server.closing.wait()
        elif response != DROPS:
            status, headers, body = response
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": len(body.encode())}
            for name, value in (usual | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
