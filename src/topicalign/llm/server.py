"""A model behind an OpenAI-compatible server, and what each way of failing means for the run."""

from __future__ import annotations

import json
import os
import re
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from topicalign.errors import OptionError, TopicAlignError, missing_extra
from topicalign.options import check_count, check_positive

if TYPE_CHECKING:
    from openai import APIStatusError, OpenAI

Messages = list[dict[str, str]]
Schema = dict[str, Any]

KEY_VARIABLE = "TOPICALIGN_LLM_KEY"
_OLLAMA = "http://localhost:11434/v1"
_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[\w./%@:~-]*)?", re.I)
_CONNECT_SECONDS = 5.0
_LONGEST_QUOTE = 200  # of a server's own message
_FEWEST_COUNTED = 128  # no context is so short, so a lower count of tokens is a placeholder
_SHORT_CONTEXT = (
    "the server's context is too short. Give it 8,192 tokens a request or more, as with "
    "OLLAMA_CONTEXT_LENGTH=8192"
)
_ABOUT_CONTEXT = re.compile(r"context.(?:length|size|window)|max_model_len|too long", re.I)
_ABOUT_SETTINGS = re.compile(r"temperature|maxLength", re.I)
_ABOUT_SCHEMA = re.compile(r"response_format|json_schema|grammar", re.I)
_UNKNOWN_MODEL = re.compile(r"model.*(?:not.found|not exist)|(?:invalid|unknown).model", re.I)
# Servers that do not part a model's thinking from its answer leave it in front.
_THINKING = re.compile(r"\A(?!\s*\{).*</think>", re.S)


class UnansweredError(Exception):
    """One request came to nothing, and the run goes on. The message is the cause."""


@dataclass(frozen=True)
class LLM:
    """A language model on an OpenAI-compatible server. A key is read from TOPICALIGN_LLM_KEY.

    Args:
        model: Its name on the server, such as "qwen3:8b".
        url: The server's address, such as "http://localhost:11434/v1". There is no default.
        parallel: The most requests that are under way at once.
        timeout: The seconds to wait for one reply, before it is asked for again.
    """

    model: str
    _: KW_ONLY
    url: str = ""
    parallel: int = 4
    timeout: float = 600.0

    def __post_init__(self) -> None:
        if not isinstance(self.model, str) or not self.model.strip():
            raise OptionError(f"A language model needs its name on the server, not {self.model!r}.")
        _check_url(self.url)
        check_count("parallel", self.parallel or 0)
        check_positive("timeout", self.timeout)


def _check_url(url: object) -> None:
    """No message repeats the address, which may hold a secret."""
    if not (isinstance(url, str) and _ADDRESS.fullmatch(url)):
        raise OptionError(
            f"A language model needs its server's address, such as {_OLLAMA}, "
            f"with no password or query. A key goes in {KEY_VARIABLE}."
        )


class Server:
    """Several threads may call it."""

    def __init__(self, llm: LLM) -> None:
        if not find_spec("openai"):
            raise missing_extra("llm", "A language model")
        self._llm, self._key = llm, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise TopicAlignError(f"{KEY_VARIABLE} holds a character that no key has. Set it anew.")
        self._client: OpenAI | None = None
        self._takes_settings = True

    def __call__(self, messages: Messages, schema: Schema) -> object:
        import openai

        try:
            return _content(self._completion(messages, schema), messages)
        except openai.APIStatusError as error:
            raise self._fault(error) from None  # the server may have repeated the key
        except openai.APIConnectionError as error:
            cause = type(error.__cause__).__name__
            if not cause.startswith(("Connect", "Proxy")):
                is_late = isinstance(error, openai.APITimeoutError)
                what = "no reply came in time" if is_late else "the server broke off its reply"
                raise UnansweredError(what) from None
            raise TopicAlignError(
                f"{self._llm.url}: no connection to the language model could be made "
                f"({self._quoted(error.__cause__)}). Start its server, or check the address."
            ) from None

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _completion(self, messages: Messages, schema: Schema) -> str:
        """Hosted reasoning models take no temperature, and some no limit on a string's length."""
        import openai

        self._client = client = self._client or self._connect()
        is_first_try = self._takes_settings
        shape = {"name": "reply", "strict": True, "schema": schema}
        settings: dict[str, Any] = {"temperature": 0} if is_first_try else {}
        if not is_first_try:
            shape["schema"] = json.loads(json.dumps(schema), object_hook=_without_length)
        settings |= {"messages": messages}
        settings |= {"response_format": {"type": "json_schema", "json_schema": shape}}
        try:
            reply = client.chat.completions.with_raw_response.create(
                model=self._llm.model, **settings
            )
        except openai.BadRequestError as error:
            if not (is_first_try and _ABOUT_SETTINGS.search(error.message)):
                raise
            self._takes_settings = False
            return self._completion(messages, schema)
        return str(reply.text)

    def _connect(self) -> OpenAI:
        """Text goes to the named server alone, and nothing meant for OpenAI goes with it."""
        import openai

        host = urlsplit(self._llm.url).hostname or ""
        is_local = host in ("localhost", "::1", "0.0.0.0") or host.startswith("127.")
        ambient = re.findall(r"(?m)^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        headers: dict[str, Any] = dict.fromkeys(
            ["OpenAI-Organization", "OpenAI-Project", *ambient], openai.Omit()
        )
        key = self._key or "none"
        return openai.OpenAI(
            api_key=key,
            base_url=self._llm.url,
            timeout=openai.Timeout(self._llm.timeout, connect=_CONNECT_SECONDS),
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        )

    def _fault(self, error: APIStatusError) -> Exception:
        """What every later request would meet too stops the run."""
        status, model = error.status_code, self._llm.model
        body = error.body if isinstance(error.body, dict) else {}
        said = self._quoted(body.get("message") or error.body or "no message")
        if _ABOUT_CONTEXT.search(error.message) or status == 413:
            return UnansweredError(_SHORT_CONTEXT)
        if status in (401, 403):
            remedy = f"Put a key that may use {model!r} in {KEY_VARIABLE}."
        elif status == 402 or error.code == "insufficient_quota":
            remedy = "Add credit to the key's account."
        elif status in (404, 405) or (status < 500 and _UNKNOWN_MODEL.search(error.message)):
            remedy = (
                f"Check that it has the model {model!r} (for Ollama: ollama pull {model}), and "
                "that the address is whole: most end in /v1."
            )
        elif status < 400:
            remedy = "No text follows a redirect, so give the address that it leads to."
        elif status < 500 and _ABOUT_SCHEMA.search(error.message):
            remedy = "Use a server and a model that keep to a JSON schema."
        else:
            return UnansweredError(f"the server answered {status} ({said})")
        return TopicAlignError(f"{self._llm.url}: the server answered {status} ({said}). {remedy}")

    def _quoted(self, message: object) -> str:
        """Hosts repeat a wrong key, whole or with its middle starred."""
        text = str(message).replace(self._key, "***") if self._key else str(message)
        words = ("***" if "**" in word else word for word in text.split())
        return "".join(filter(str.isprintable, " ".join(words)))[:_LONGEST_QUOTE].rstrip(".")


def _without_length(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key != "maxLength"}


def _content(body: str, messages: Messages) -> object:
    try:
        completion = json.loads(body)
        choice, counted = completion["choices"][0], completion.get("usage") or {}
        message, ending = choice["message"], choice.get("finish_reason")
        # Ollama drops half of a prompt that does not fit, and only this count shows it.
        if _FEWEST_COUNTED <= (counted.get("prompt_tokens") or 0) < _fewest_tokens(messages):
            raise UnansweredError(_SHORT_CONTEXT)
        if ending == "length":
            raise UnansweredError(f"the reply was cut short, perhaps because {_SHORT_CONTEXT}")
        if message.get("refusal") or ending == "content_filter":
            raise UnansweredError("the model refused")
        answer = _THINKING.sub("", message["content"]).strip()
        return json.loads(answer.removeprefix("```json").strip("`"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnansweredError("the reply was not JSON") from None


def _fewest_tokens(messages: Messages) -> int:
    """A token never spans a space, and holds few characters of a script that has no spaces."""
    text = " ".join(message["content"] for message in messages)
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]{2}", text))
