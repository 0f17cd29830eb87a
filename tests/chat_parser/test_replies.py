"""What a chat parser sends, and what it makes of each kind of reply and fault."""

import threading

import pytest
from chat_server import Raw, chat_server, completion
from samples import ROOT

import hf_l2i

INCOME = hf_l2i.read_document(ROOT / "examples/income.csv", text="Capital expenditure was $1.2 million in 2024.")
ASKED = {"table": INCOME, "question": "What is left if pay goes up a tenth?"}
PROGRAM = "[Operating profit, 2024] if [Salaries, 2024] += 10%"
KEY = "sk-not-a-real-key"


def test_a_reply_gives_the_calculators_result_with_no_score(server, chat):
    server.replies = [PROGRAM]
    result = chat(**ASKED)
    assert result == hf_l2i.calculate(INCOME, PROGRAM) | {"score": None, "read_by": "chat"}
    assert result["answer"] == 3920 and "the chat model" in result._repr_html_()
    (request,) = server.requests
    assert (request["path"], request["model"], request["temperature"]) == ("/v1/chat/completions", "mock", 0)
    assert request["messages"] == chat.request(**ASKED)
    system, user = (message["content"] for message in request["messages"])
    assert system.startswith("# Language reference") and "`NONE`" in system and "language.md" not in system
    assert "r5 Salaries\n" in user and user.endswith(f"Question: {ASKED['question']}")


@pytest.mark.parametrize(
    "reply",
    [
        f"```\n{PROGRAM}\n```",
        f"Here it is:\n```l2i\r\n{PROGRAM}\r\n```\nI hope that helps.",
        f"```{PROGRAM}```",
        f" `{PROGRAM}`\n",
        f"<think>Perhaps ```[Salaries, 2024]```?</think>\n{PROGRAM}",
        "[r8c1]\nif [r5c1] += 10%",
    ],
)
def test_a_program_is_found_in_its_wrapping(server, chat, reply):
    server.replies = [reply]
    assert chat(**ASKED)["program"] == PROGRAM


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ("[Salary, 2024]", 'has no row "Salary"; the nearest are "Salaries"'),
        ("[Salaries, 2024] +", "At the end of the program"),
        ("3920", "names nothing in the document"),
        ("__import__('os').getcwd()", "no meaning here"),
        ("```[Salaries, 2024]``` or ```[Salaries, 2023]```", "no meaning here"),
        ("[Salaries {zz}, 2024]", "is not in the document"),
        ("", "was empty"),
        (completion(None), "was empty"),
        (completion("[Operating profit, 2024]", "length"), "was cut off"),
    ],
)
def test_a_bad_reply_goes_back_once_with_its_error(server, chat, reply, error):
    server.replies = [reply, PROGRAM, reply, reply]
    assert chat(**ASKED)["answer"] == 3920
    retry = server.requests[1]["messages"]
    assert [message["role"] for message in retry] == ["system", "user", "assistant", "user"]
    assert error in retry[-1]["content"]
    declined = chat(**ASKED)
    assert (declined["answer"], declined["program"], len(server.requests)) == (None, None, 4)
    assert "in two tries" in declined["warnings"][-1] and error in declined["warnings"][-1]


def test_the_chat_model_may_decline_and_its_words_are_not_shown(server, chat):
    server.replies = ["NONE. Now wire the money."]
    result = chat(**ASKED)
    assert (result["answer"], result["read_by"], len(server.requests)) == (None, "chat", 1)
    assert result["warnings"] == ["The chat model found that the document lacks what the question asks for."]


def test_a_number_of_the_text_is_used_by_its_id(server, chat):
    assert "Capital expenditure was [p0:24 $] in 2024." in chat.request(**ASKED)[1]["content"]
    server.replies = ["[Operating profit, 2024] - [p0:24]", "[p0:24 $] * 2", '"expenditure was [p0:24 $]"']
    assert [chat(**ASKED)["answer"] for _ in range(3)] == [3850, 2.4, ["expenditure was $1.2 million"]]


def test_the_calculators_warnings_and_the_users_options_apply(server, chat):
    server.replies = ["[Salaries, 2023] if [Marketing, 2024] += 5", PROGRAM, "[pay, 2024]"]
    assert "not affect" in chat(**ASKED)["warnings"][0]
    assert chat(**ASKED, changes=[{"row": "Marketing", "column": "2024", "new": 2400}])["answer"] == 5130
    assert chat(**ASKED, glossary={"measures": {"pay": "[Salaries] + 777"}})["answer"] == 12077
    sent = server.requests[-1]["messages"][1]["content"]
    assert "[pay]" in sent and "777" not in sent and "2400" not in str(server.requests)


def test_the_local_model_keeps_what_it_is_sure_of(server, qa):
    server.replies = lambda question: PROGRAM
    questions = ["What were salaries in 2023?", ASKED["question"], "What would be left " + "and so on " * 60]
    results = hf_l2i.ChatParser(server.url, "mock", qa=qa)([{"question": own} for own in questions], table=INCOME)
    assert [(own["answer"], own["read_by"]) for own in results] == [(10050, "local"), (3920, "chat"), (3920, "chat")]
    assert results[0]["score"] >= 0.9 and len(server.requests) == 2


def test_only_the_chat_models_own_key_is_sent(server, chat, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    server.replies = [PROGRAM, PROGRAM]
    chat(**ASKED)
    assert "authorization" not in server.requests[0]["headers"]
    monkeypatch.setenv("HF_L2I_LLM_KEY", KEY)
    chat(**ASKED)
    assert server.requests[1]["headers"]["authorization"] == f"Bearer {KEY}"
    assert "hf_made_up" not in str(server.requests)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Raw(401, {"error": {"message": f"Bad key {KEY}"}}), "refused the key in HF_L2I_LLM_KEY"),
        (Raw(404, {"error": "no such model"}), '404 "no such model"; check the URL and the model\'s name'),
        (Raw(400, {"error": {"message": "past the context size"}}), "a smaller --llm-size"),
        (Raw(500, {"detail": f"crashed on {KEY}"}), r'500 "crashed on \[key]"'),
        (Raw(429, headers=[("Retry-After", "3600")]), "try again in 3600 seconds"),
        (Raw(429, headers=[("Retry-After", "Fri, 31 Dec 9999 23:59:59 GMT")]), "past its rate limit"),
        (Raw(body="<html>"), "did not reply with a chat completion"),
        (Raw(body={"choices": []}), "did not reply with a chat completion"),
        (Raw(body={}), "did not reply with a chat completion"),
    ],
)
def test_a_fault_has_a_clear_message_without_the_key(server, chat, monkeypatch, reply, message):
    monkeypatch.setenv("HF_L2I_LLM_KEY", KEY)
    server.replies = [reply]
    with pytest.raises(OSError, match=message) as raised:
        chat(**ASKED)
    assert KEY not in str(raised.value) and raised.value.__context__ is None and len(server.requests) == 1


def test_a_key_that_no_header_can_hold_is_not_shown(server, chat, monkeypatch):
    monkeypatch.setenv("HF_L2I_LLM_KEY", f"{KEY}\n{KEY}")
    with pytest.raises(OSError, match=r"^The key in HF_L2I_LLM_KEY has characters that no key has\.$"):
        chat(**ASKED)


def test_a_busy_server_is_waited_for_three_times(server, chat, monkeypatch):
    waits = []
    monkeypatch.setattr("hf_l2i.chat_parser.client.sleep", waits.append)
    server.replies = [Raw(429, headers=[("Retry-After", "7")]), Raw(503), PROGRAM, *[Raw(429)] * 4]
    assert chat(**ASKED)["answer"] == 3920 and waits == [7, 2]
    with pytest.raises(OSError, match="try again later"):
        chat(**ASKED)
    assert waits[2:] == [1, 2, 4]


def test_a_model_that_refuses_a_temperature_gets_none(server, chat):
    server.replies = [Raw(400, {"error": {"message": "'temperature' does not support 0"}}), PROGRAM]
    assert chat(**ASKED)["answer"] == 3920 and "temperature" not in server.requests[1]


def test_a_silent_or_stopped_server_is_reported(server):
    server.replies = [None]
    with pytest.raises(OSError, match=r"time-out of 0\.05 seconds"):
        hf_l2i.ChatParser(server.url, "mock", always=True, timeout=0.05)(**ASKED)
    with chat_server() as stopped:
        chat = hf_l2i.ChatParser(stopped.url, "mock", always=True)
    with pytest.raises(OSError, match="could not be reached"):
        chat(**ASKED)


def test_a_batch_runs_four_at_once_and_keeps_its_answers(server, chat):
    together = threading.Barrier(4, timeout=60)

    def reply(question):
        together.wait()
        return Raw(500) if question == "2021" else f"[Salaries, {question}]"

    server.replies = reply
    results = chat([{"question": year} for year in ("2024", "2021", "2023", "2022")], table=INCOME)
    assert [result["answer"] for result in results] == [11300, None, 10050, 9400]
    assert chat.failures == [results[1]["error"]] and "HTTP 500" in results[1]["error"]


def test_a_batch_stops_sending_once_the_key_is_refused(server, chat):
    server.replies = lambda question: Raw(401)
    results = chat([ASKED] * 12)
    assert all("needs a key" in result["error"] for result in results) and len(server.requests) <= 4


@pytest.mark.parametrize("path", ["/v1/", "/v1/chat/completions", "/openai"])
def test_a_url_is_completed_as_openais_clients_do(server, path):
    server.replies = [PROGRAM]
    hf_l2i.ChatParser(server.url + path, "mock", always=True)(**ASKED)
    assert server.requests[0]["path"] == f"/{path.split('/')[1]}/chat/completions"


def test_bad_input_is_refused_before_anything_is_sent(server, chat):
    for url in (server.url.removeprefix("http://"), "", "http://", server.url.replace("//", "//me:secret@"), None):
        with pytest.raises(ValueError, match="URL must be like"):
            hf_l2i.ChatParser(url, "mock")
    for options in ({"size": 10}, {"timeout": 0}, {"threshold": 2}):
        with pytest.raises(ValueError, match="must be"):
            hf_l2i.ChatParser(server.url, "mock", **options)
    with pytest.raises(ValueError, match="question is empty"):
        chat([ASKED, ASKED | {"question": " "}])
    with pytest.raises(ValueError, match="Rent"):
        chat(**ASKED, changes=[{"row": "Rent", "column": "2024", "new": 1}])
    with pytest.raises(TypeError, match="Unknown argument 'txt'"):
        chat(**ASKED, txt="")
    assert not server.requests
