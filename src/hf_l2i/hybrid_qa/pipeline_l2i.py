"""The `hypothetical-qa` pipeline."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..portable.portable_pipeline import PortablePipeline
from .answering import BATCH_SIZE, Prediction, predict
from .encoding import Encoding
from .inputs import Source, check_question, read_source
from .results import result

_FIELDS = {"table", "text", "question"}

_Warnings = list[tuple[str, ...]]


class HypotheticalQAPipeline(PortablePipeline):
    """Answers questions, what-if or factual, about a table and its text.

    Each stage takes a whole list, so that a table is read once for all its questions and batches are of one length.
    """

    _load_processor = True

    def __call__(  # type: ignore[override]
        self,
        inputs: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
        *,
        batch_size: int | None = None,
        **fields: Any,
    ) -> Any:
        """Give `table`, `question` and perhaps `text` as keywords or a dict for one result, or many dicts for a list.

        Keywords beside a list apply to every dict in it.
        """
        if isinstance(inputs, str):
            raise TypeError("Give the question by keyword, as in pipeline(table=rows, question=...).")
        single = inputs is None or isinstance(inputs, Mapping)
        requests = [inputs or {}] if inputs is None or isinstance(inputs, Mapping) else list(inputs)
        if not all(isinstance(request, Mapping) for request in requests):
            raise TypeError("Each input must be a dict with a table and a question; give a lone table as table=.")
        size = batch_size if batch_size is not None else self._batch_size or BATCH_SIZE
        if size < 1:
            raise ValueError("The batch size must be at least 1.")
        results = self.run_single([{**fields, **request} for request in requests], {}, {"batch_size": size}, {})
        return results[0] if single else results

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, {}, {}

    def preprocess(self, input_: list[Mapping[str, Any]], **parameters: Any) -> dict[str, Any]:
        sources: dict[tuple[int, int], Source] = {}
        encodings: list[Encoding] = []
        warnings: _Warnings = []
        for request in input_:
            if unknown := sorted(set(request) - _FIELDS):
                raise TypeError(f"Unknown argument {unknown[0]!r}; the pipeline takes table, text and question.")
            if missing := sorted({"table", "question"} - set(request)):
                raise TypeError(f"The pipeline needs a {missing[0]}.")
            question = check_question(request["question"])
            key = id(request["table"]), id(request.get("text"))
            if key not in sources:
                sources[key] = read_source(request["table"], request.get("text"))
            encodings.append(self.processor.encode(sources[key].document, question))
            warnings.append(sources[key].warnings)
        return {"encodings": encodings, "warnings": warnings}

    def _forward(self, input_tensors: dict[str, Any], **parameters: Any) -> Any:
        predictions = predict(self.model, self.processor, input_tensors["encodings"], parameters["batch_size"])
        return {"predictions": predictions, "warnings": input_tensors["warnings"]}

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        predictions: list[Prediction] = model_outputs["predictions"]
        return [result(*pair) for pair in zip(predictions, model_outputs["warnings"], strict=True)]
