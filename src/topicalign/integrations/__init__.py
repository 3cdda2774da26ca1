"""The chunker inside LangChain, LlamaIndex and Haystack. Each module needs its extra."""
