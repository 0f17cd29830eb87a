"""The `counterfactual-detection` pipeline."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol

from ..portable.conventions import check_threshold
from ..portable.portable_pipeline import PortablePipeline
from ..portable.sentences import Sentence, split_lines, split_sentences
from .finding import BATCH_SIZE, Finding, find
from .windows import Span

# Enough sentences at a time to fill batches of one length.
_CHUNK_CHARACTERS = 32_768
_POOL_SENTENCES = 512

Result = dict[str, Any]

logger = logging.getLogger(__name__)


class Readable(Protocol):
    def read(self, size: int, /) -> str: ...


class CounterfactualDetectionPipeline(PortablePipeline):
    """Finds the counterfactual sentences of a text, with their antecedents and consequents."""

    _load_tokenizer = True

    def __call__(  # type: ignore[override]
        self,
        inputs: str | Iterable[str],
        *,
        lines: bool | None = None,
        threshold: float | None = None,
        batch_size: int | None = None,
    ) -> Any:
        """A text gives a list with one dict a sentence. Several texts give a list of such lists.

        Args:
            lines: Take each line as one sentence.
            threshold: The score from which a sentence is called counterfactual, in place of the model's own.
        """
        if hasattr(inputs, "read"):
            raise TypeError("Give an open file to the pipeline's stream(), or its text to the pipeline.")
        single = isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)
        texts = [_checked(text) for text in ([inputs] if single else inputs)]
        split, threshold, batch_size = self._settings(lines, threshold, batch_size)
        results: list[list[Result]] = [[] for _ in texts]
        # Short texts share their batches.
        sentences = ((i, s) for i, text in enumerate(texts) for s in chain.from_iterable(split(_chunks(text))))
        while pool := list(islice(sentences, _POOL_SENTENCES)):
            found = self._detect([sentence for _, sentence in pool], threshold, batch_size)
            for (index, _), result in zip(pool, found, strict=True):
                results[index].append(result)
        return results[0] if single else results

    def stream(
        self,
        source: str | Readable,
        *,
        lines: bool | None = None,
        threshold: float | None = None,
        batch_size: int | None = None,
    ) -> Iterator[Result]:
        """The same results one by one, from a text or an open text file, of which little is held at a time."""
        split, threshold, batch_size = self._settings(lines, threshold, batch_size)
        pools = split(_chunks(source if hasattr(source, "read") else _checked(source)))
        return chain.from_iterable(self._detect(pool, threshold, batch_size) for pool in pools)

    def _settings(self, lines: bool | None, threshold: float | None, batch_size: int | None) -> tuple[Any, float, int]:
        if not self.model.config.detection_head:
            raise ValueError("This model has no detection head; it runs with hf-l2i predict semeval_spans.")
        if lines is None:
            lines = self._preprocess_params.get("lines", False)
        if threshold is None:
            threshold = self._postprocess_params.get("threshold", self.model.config.threshold)
        if batch_size is None:
            batch_size = self._batch_size or BATCH_SIZE
        if batch_size < 1:
            raise ValueError("The batch size must be at least 1.")
        return split_lines if lines else split_sentences, check_threshold(threshold), batch_size

    def _detect(self, sentences: list[Sentence], threshold: float, batch_size: int) -> Any:
        return self.run_single(
            sentences, {}, {"batch_size": batch_size, "threshold": threshold}, {"threshold": threshold}
        )

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        def given(name: str) -> dict[str, Any]:
            return {name: parameters[name]} if parameters.get(name) is not None else {}

        return given("lines"), {}, given("threshold")

    def preprocess(self, input_: list[Sentence], **parameters: Any) -> dict[str, Any]:
        return {"sentences": input_}

    def _forward(self, input_tensors: dict[str, Any], **parameters: Any) -> Any:
        texts = [sentence.text for sentence in input_tensors["sentences"]]
        return input_tensors | {"findings": find(self.model, self.tokenizer, texts, **parameters)}

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[Result]:
        pairs = zip(model_outputs["sentences"], model_outputs["findings"], strict=True)
        return [_result(sentence, finding, parameters["threshold"]) for sentence, finding in pairs]


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The pipeline takes text, not {type(text).__name__}.")
    return text


def _chunks(source: str | Readable) -> Iterator[str]:
    if isinstance(source, str):
        return (source[start : start + _CHUNK_CHARACTERS] for start in range(0, len(source), _CHUNK_CHARACTERS))
    return map(_checked, iter(partial(source.read, _CHUNK_CHARACTERS), ""))


def _result(sentence: Sentence, finding: Finding, threshold: float) -> Result:
    def located(span: Span) -> dict[str, Any]:
        start, end = span
        return {"text": sentence.text[start:end], "start": sentence.start + start, "end": sentence.start + end}

    if finding.windows > 1:
        logger.warning(
            "Warning: the sentence at %d is long, so it was read in %d windows; the likeliest gives its result.",
            sentence.start,
            finding.windows,
        )
    counterfactual = finding.passes(threshold)
    spans = {"antecedent": finding.spans.antecedent, "consequent": finding.spans.consequent}
    return (
        located((0, len(sentence.text)))
        | {"counterfactual": counterfactual, "score": finding.score}
        | {name: located(span) if span and counterfactual else None for name, span in spans.items()}
    )
