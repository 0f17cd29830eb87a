"""What a model's own training code hands to the shared run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from torch.utils.data import Dataset


class Job(ABC):
    """
    Attributes:
        model: The model to train, changed in place.
        preprocessor: The tokenizer or processor, which is saved beside it.
        stream: The whole run's examples, to be read in order.
        collate: Makes a batch of them.
        validation: The validation sets by name. There may be none.
        sources: For the card, each source of training data with its licence.
        SETS: For the card, each validation set's data set and title.
        LIMITS: For the card, what a model of this kind is for and is not.
    """

    SETS: ClassVar[dict[str, tuple[str, str]]]
    LIMITS: ClassVar[str]
    sources: list[str]
    model: Any
    preprocessor: Any
    stream: Dataset[Any]
    collate: Callable[[Any], Any]
    validation: dict[str, Any]

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """The scores on the validation sets, each named SET_METRIC."""

    def finish(self) -> dict[str, float]:
        """Ready the trained model for saving, and give its final scores."""
        return self.validate()

    @abstractmethod
    def report(self) -> dict[str, Any]:
        """What the run used and what it had to leave out."""
