import pytest
from chat_server import chat_server

import hf_l2i


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("HF_L2I_LLM_KEY", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    with chat_server() as running:
        yield running


@pytest.fixture
def chat(server):
    return hf_l2i.ChatParser(server.url, "mock", always=True)


@pytest.fixture
def llm(server):
    """The flags that send every question to the server."""
    return "--llm", server.url, "--llm-model", "mock", "--llm-always"
