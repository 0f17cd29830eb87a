"""Whether `calculate` on each result's program gives that result's answer."""

from analysts import read_cases

from hf_l2i import calculate


def runs_again(result, request):
    again = calculate(request["table"], result["program"], text=request["text"])
    return (again["answer"], again["scale"]) == (result["answer"], result["scale"])


def measure(qa, splits):
    sets = {
        f"{name} validation": [{"table": r["table"], "text": r["paragraphs"], "question": r["question"]} for r in rows]
        for name, rows in splits.items()
    }
    sets["analyst cases"] = [request for _, request in read_cases()]
    for name, requests in sets.items():
        pairs = zip(qa(requests, threshold=0), requests, strict=True)
        answered = [pair for pair in pairs if pair[0]["answer"] is not None]
        yield f"Answers that their programs give again: {name}", [runs_again(*pair) for pair in answered]
