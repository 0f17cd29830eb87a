"""The `hypothetical-qa` pipeline."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..portable.conventions import check_threshold
from ..portable.portable_pipeline import PortablePipeline
from .answering.calculating import calculate
from .answering.glossary_files import read_glossary
from .answering.own_terms import Rewording, reword
from .answering.results import Result, result
from .calculator.resolving import glossary_of
from .calculator.stated_changes import read_changes
from .document.inputs import check_question
from .document.question_numbers import read_question
from .document.sources import Source, read_source
from .inference import BATCH_SIZE, predict, query_for
from .language.glossary import Glossary

_FIELDS = ("table", "text", "question", "changes")
_OPTIONS = ("threshold", "recompute", "decimal", "glossary")


class HypotheticalQAPipeline(PortablePipeline):
    """Answers questions, what-if or factual, about a table and its text.

    Each stage takes a whole list, so that a table is read once for all its questions and batches are of one length.
    """

    _load_processor = True
    # For a checkpoint that is run without the package.
    calculate = staticmethod(calculate)

    def __call__(  # type: ignore[override]
        self,
        inputs: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
        *,
        batch_size: int | None = None,
        **fields: Any,
    ) -> Any:
        """Give `table`, `question` and perhaps `text` as keywords or a dict for one result, or many dicts for a list.

        `changes` states the assumption exactly, as [{"row": ..., "column": ..., "new": ...}]. `threshold` is the least
        score of an answer, and `recompute=False` leaves totals as reported. `decimal` is "point" or "comma", for a
        table that leaves a doubt. `glossary` is a YAML file or a dict of the user's measures and synonyms.
        Keywords beside a list apply to every dict.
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
        merged = [{**fields, **request} for request in requests]
        results = self.run_single(merged, self._preprocess_params, {"batch_size": size}, {})
        return results[0] if single else results

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {name: parameters[name] for name in _OPTIONS if name in parameters}, {}, {}

    def preprocess(self, input_: list[Mapping[str, Any]], **parameters: Any) -> dict[str, Any]:
        sources: dict[tuple[int, int, str], Source] = {}
        glossaries: dict[int, Glossary] = {}
        queries, thresholds, warnings, rewordings = [], [], [], []
        for request in (parameters | dict(request) for request in input_):
            if unknown := sorted(set(request) - {*_FIELDS, *_OPTIONS}):
                raise TypeError(f"Unknown argument {unknown[0]!r}; the pipeline takes {', '.join(_FIELDS + _OPTIONS)}.")
            if missing := sorted({"table", "question"} - set(request)):
                raise TypeError(f"The pipeline needs a {missing[0]}.")
            question = check_question(request["question"])
            if not isinstance(recompute := request.get("recompute", self.model.config.recompute), bool):
                raise TypeError(f"recompute must be True or False, not {recompute!r}.")
            threshold = request.get("threshold")
            thresholds.append(check_threshold(self.model.config.threshold if threshold is None else threshold))
            key = id(request["table"]), id(request.get("text")), str(request.get("decimal"))
            if key not in sources:
                sources[key] = read_source(request["table"], request.get("text"), request.get("decimal"))
            source = sources[key]
            question, readings = read_question(question, source)
            changes = None if request.get("changes") is None else read_changes(request["changes"], source)
            if (given := request.get("glossary")) is not None and id(given) not in glossaries:
                glossaries[id(given)] = read_glossary(given)
            glossary = glossaries.get(id(given)) or glossary_of(source.document)
            # The outline grammar points at a glossary's terms itself.
            as_asked = Rewording(question, question, source, glossary)
            rewordings.append(as_asked if self.model.config.has_outline else reword(question, source, glossary))
            options = {"changes": changes, "recompute": recompute}
            queries.append(query_for(self.processor, source.document, rewordings[-1].question, glossary, **options))
            warnings.append((*source.warnings, *readings))
        return {"queries": queries, "thresholds": thresholds, "warnings": warnings, "rewordings": rewordings}

    def _forward(self, input_tensors: dict[str, Any], **parameters: Any) -> Any:
        predictions = predict(self.model, self.processor, input_tensors["queries"], parameters["batch_size"])
        return input_tensors | {"predictions": predictions}

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        names = ("predictions", "rewordings", "thresholds", "warnings")
        results: list[dict[str, Any]] = []
        for own, rewording, *rest in zip(*(model_outputs[name] for name in names), strict=True):
            fields = rewording.restored(result(own, own.score(self.model.config), *rest))
            results.append(Result(fields, rewording.as_asked, own.question.document))
        return results
