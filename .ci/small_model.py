"""Writes SmolLM2-135M-Instruct as a GGUF file for llama-server. It is too small to judge well."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize

NAMES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
folder = Path(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=NAMES))
config, tokenizer, chat = (json.loads((folder / name).read_bytes()) for name in NAMES[:3])
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary, special = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
writer.add_token_types([kinds[id in special] for id in range(len(vocabulary))])
merges = tokenizer["model"]["merges"]
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_chat_template(chat["chat_template"])

renamed = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in deserialize((folder / NAMES[3]).read_bytes()):
    # A bfloat16 is the upper half of a float32.
    halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
    weights = (halves.astype(np.uint32) << 16).view(np.float32)
    if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates adjacent rows of a head
        weights = (
            weights.reshape(count, 2, -1, halves.shape[1]).swapaxes(1, 2).reshape(halves.shape)
        )
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim > 1 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(
        renamed.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind
    )
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
