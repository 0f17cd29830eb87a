"""What the command line needs before any chat model is named. It imports nothing, so that other commands start fast."""

KEY_VARIABLE = "HF_L2I_LLM_KEY"
# In seconds.
TIMEOUT = 120.0
# In characters, for all that a request says of the document.
SIZE, LEAST_SIZE = 24_000, 2_000
# The least score at which the local model's answer stands, now that another reader can be asked.
SURE = 0.9


class ChatError(OSError):
    """A request that failed. `is_lasting` says that others would fail in the same way."""

    def __init__(self, message: str, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting
