"""Untrained two-layer models of each kind of architecture."""

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

WIDTH = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2}
SIZES = {
    "bert": WIDTH | {"intermediate_size": 64},
    "llama": WIDTH | {"intermediate_size": 64},
    "t5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_heads": 2, "num_layers": 2},
    "mbart": {"d_model": 32, "encoder_layers": 2, "decoder_layers": 1, "encoder_ffn_dim": 64},
}


def save_tiny_model(architecture, tokenizer_folder, folder):
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **SIZES[architecture])
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
