import json
import os
from pathlib import Path

import pytest

from hapagent.agent.llm.chat import Prompt
from hapagent.agent.llm.form import BadReply, Form
from hapagent.agent.llm.settings import api_url, config_file

FORM = Form("values", {"value": "number and unit"}, 2)
PROMPT = Prompt("reading", "Copy the value.", "The hull is 140 m long.", FORM, 50)
ITEMS = [{"value": "140 m"}]
GOOD = json.dumps({"values": ITEMS})
KEY = "sk-test-0123456789abcdef"


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f'<think>Perhaps {{"values": [{{"value": "14 m"}}]}}.</think>\n{GOOD}',
        f'Perhaps {{"values": []}}.</think>Here it is: {GOOD}',
        lambda h: h.say(GOOD, reasoning_content='{"values": [{"value": "14 m"}]}'),
        lambda h: h.say(GOOD, reasoning="It may be 14 m."),
    ],
)
def test_thoughts_and_fences_are_no_part_of_a_reply(llm, reply):
    llm.says(reply)
    assert llm.chat().fill(PROMPT) == ITEMS


def test_no_prefix_of_a_reply_can_be_read():
    whole = json.dumps({"values": [{"value": 85000}, {"value": "140 m"}]})
    for end in range(len(whole)):
        with pytest.raises(BadReply):
            FORM.parse(whole[:end])


def test_a_request_suits_ollama_and_describes_its_schema_for_llama_cpp(llm):
    llm.says(GOOD)
    llm.chat().fill(PROMPT)
    (request,) = llm.requests
    assert (request["max_tokens"], request["temperature"]) == (50, 0)
    assert "$ref" not in json.dumps(request["response_format"]["json_schema"])
    assert 'JSON only, in this form: {"values": [{"value"' in request["messages"][0]["content"]


def test_a_server_that_takes_no_schema_is_asked_for_plain_json_from_then_on(llm):
    def deepseek(h):
        is_schema = h.body["response_format"]["type"] == "json_schema"
        h.fail(400, "This response_format type is unavailable now") if is_schema else h.say(GOOD)

    llm.says(deepseek)
    chat = llm.chat()
    assert chat.fill(PROMPT) == chat.fill(Prompt("reading", "Again.", "140 m", FORM, 50)) == ITEMS
    assert [r["response_format"]["type"] for r in llm.requests] == [
        "json_schema",
        "json_object",
        "json_object",
    ]


def test_a_reasoning_model_gets_its_own_limit_and_room_to_think(llm):
    def reasoner(h):
        if "max_tokens" in h.body:
            h.fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        elif "temperature" in h.body:
            h.fail(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        else:
            h.say(GOOD) if h.body["max_completion_tokens"] > 2000 else h.say(None, "length")

    llm.says(reasoner)
    assert llm.chat().fill(PROMPT) == ITEMS


@pytest.mark.parametrize("counted", [2050, 4096])
def test_a_reply_to_a_prompt_that_the_server_cut_is_not_used(llm, counted):
    long = Prompt("reading", "Copy the value.", "word " * 4200, FORM, 50)
    llm.says(lambda h: h.say(GOOD, usage={"prompt_tokens": counted}))
    chat = llm.chat()
    assert chat.fill(long) is None
    assert "OLLAMA_CONTEXT_LENGTH" in chat.failures[0]
    llm.says(lambda h: h.say(GOOD, usage={"prompt_tokens": 4240}))
    assert chat.fill(long) == ITEMS


def test_a_blank_reply_and_a_busy_server_each_get_another_chance(llm):
    llm.says(lambda h: h.fail(429), lambda h: h.fail(503), "", GOOD)
    assert llm.chat().fill(PROMPT) == ITEMS


def test_a_failing_server_is_tried_three_times_and_then_left_alone(llm):
    llm.says(lambda h: h.fail(500, "out of memory"))
    chat = llm.chat()
    assert chat.fill(PROMPT) is chat.fill(PROMPT) is None
    assert len(llm.requests) == 3
    assert "out of memory" in chat.failures[0]


def drip(h):
    h.send_response(200)
    h.end_headers()
    while not h.server.ended.wait(0.02):
        h.wfile.write(b"\n")


@pytest.mark.parametrize("reply", [lambda h: h.server.ended.wait(), drip])
def test_the_time_out_covers_a_silent_server_and_one_that_sends_blanks(llm, reply):
    llm.says(reply)
    chat = llm.chat(timeout=0.2)
    assert chat.fill(PROMPT) is None
    assert "HAPAGENT_LLM_TIMEOUT" in chat.failures[0]


def test_a_stored_reply_replays_without_the_server_until_it_is_forgotten(llm, cli):
    llm.says(GOOD, lambda h: h.fail(500))
    assert llm.chat().fill(PROMPT) == llm.chat().fill(PROMPT) == ITEMS
    assert len(llm.requests) == 1
    assert cli("llm", "forget").exit_code == 0
    assert llm.chat().fill(PROMPT) is None


def test_nothing_meant_for_openai_reaches_another_server(llm, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: secret\nX-Gateway: secret")
    llm.says(GOOD)
    assert llm.chat().fill(PROMPT) == ITEMS
    assert "secret" not in json.dumps(llm.headers)


def test_a_saved_key_goes_only_to_the_server_that_it_was_saved_for(cli, stand_in, monkeypatch):
    own, other = stand_in(), stand_in()
    own.says(GOOD)
    other.says(GOOD)
    assert cli("llm", "setup", own.url, "tiny", "--key", input=f"{KEY}\n").exit_code == 0
    assert config_file().stat().st_mode & 0o077 == 0
    for name in ("hapagent.toml", "llm.toml", ".env", ".hapagent/llm.toml", ".hapagent/config.toml"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f'url = "{other.url}"\nHAPAGENT_LLM_URL="{other.url}"\n')
    assert cli("llm", "test").exit_code == 0
    assert (own.headers[-1]["authorization"], other.requests) == (f"Bearer {KEY}", [])
    monkeypatch.setenv("HAPAGENT_LLM_URL", other.url)
    monkeypatch.setenv("HAPAGENT_LLM_MODEL", "tiny")
    assert cli("llm", "test").exit_code == 0
    assert "authorization" not in other.headers[-1]


def test_the_environments_key_is_not_sent_to_a_server_that_is_being_set_up(cli, llm, stand_in, monkeypatch):
    other = stand_in()
    other.says(GOOD)
    monkeypatch.setenv("HAPAGENT_LLM_KEY", KEY)
    assert cli("llm", "setup", other.url, "tiny").exit_code == 0
    assert "authorization" not in other.headers[-1]
    assert cli("llm", "setup", other.url, "tiny", "--key-variable", "HAPAGENT_LLM_KEY").exit_code == 0
    assert other.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert KEY not in config_file().read_text()


def test_a_redirect_is_not_followed(llm, stand_in):
    other = stand_in()
    llm.says(lambda h: h.fail(307, location=f"{other.url}/chat/completions"))
    assert llm.chat(key=KEY).fill(PROMPT) is None
    assert other.requests == []


def test_a_key_that_the_server_repeats_is_neither_shown_nor_stored(llm):
    llm.says({"values": [{"value": KEY}]}, lambda h: h.fail(403, f"{KEY} may not do that"))
    chat = llm.chat(key=KEY)
    shown = [
        chat.fill(PROMPT),
        chat.fill(Prompt("reading", "Again.", "", FORM, 50)),
        chat.failures,
        chat.server,
    ]
    assert KEY not in repr(shown)
    assert KEY.encode() not in Path(os.environ["HAPAGENT_WORKSPACE"], "hapagent.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("reply", "explanation"),
    [
        (lambda h: h.fail(404, "no such model"), "no model 'tinny', but has: tiny"),
        (lambda h: h.fail(401, "bad key"), "wants a key"),
        (lambda h: h.send(b"<html>Welcome</html>"), "not that of an OpenAI-compatible server"),
        ("", "blank"),
    ],
)
def test_set_up_explains_a_fault_and_saves_nothing(cli, stand_in, reply, explanation):
    server = stand_in()
    server.says(reply)
    result = cli("llm", "setup", server.url, "tinny")
    assert (result.exit_code, config_file().exists()) == (1, False)
    assert explanation in flat(result.stderr)


def test_a_server_that_is_not_running_is_named(cli, llm):
    llm.stop()
    result = cli("llm", "test")
    assert result.exit_code == 1
    assert llm.url in result.stderr
    assert "server is running" in flat(result.stderr)


@pytest.mark.parametrize("typed", ["http://LocalHost:11434", "http://localhost:11434/v1/chat/completions/ "])
def test_a_url_is_taken_as_people_paste_it(typed):
    assert api_url(typed) == "http://localhost:11434/v1"


def test_a_url_that_holds_a_key_is_refused_and_not_shown(cli, llm, monkeypatch):
    monkeypatch.setenv("HAPAGENT_LLM_URL", llm.url.replace("//", f"//me:{KEY}@"))
    result = cli("llm", "test")
    assert (result.exit_code, llm.requests) == (2, [])
    assert KEY not in result.output


def limit(handler):
    return handler.body.get("max_tokens") or handler.body.get("max_completion_tokens")


VALUE = {"values": [{"value": "140 m"}]}


def gemini(handler):
    handler.say(VALUE) if limit(handler) > 900 else handler.say('{"val', "length")


def openai_reasoning(handler):
    if "max_tokens" in handler.body:
        handler.fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    elif "temperature" in handler.body:
        handler.fail(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    elif limit(handler) < 900:
        handler.fail(
            400, "Could not finish the message because max_tokens or model output limit was reached."
        )
    else:
        handler.say(VALUE)


def vllm(complaint):
    def reply(handler):
        if (limit(handler) or 4000) > 4000:
            handler.send({"object": "error", "message": complaint, "code": 400}, 400)
        elif (limit(handler) or 4000) < 900:
            handler.say(None, "length", reasoning_content="The sentence says")
        else:
            handler.say(VALUE)

    return reply


SERVICES = {
    "Gemini": [gemini],
    "Gemini, with no message": [lambda h: h.send({"choices": [{"finish_reason": "length"}]}), gemini],
    "OpenAI": [openai_reasoning],
    "vLLM": [vllm("This model's maximum context length is 4096 tokens. However, you requested 8156 tokens.")],
    "vLLM, later": [vllm("'max_tokens' or 'max_completion_tokens' is too large: 8060.")],
    "OpenRouter": [lambda h: h.send({"error": {"code": 502, "message": "Provider returned error"}}), VALUE],
    "OpenRouter, in a choice": [lambda h: h.send({"choices": [{"error": {"code": 429}}]}), VALUE],
    "Anthropic": [lambda h: h.fail(529, "Overloaded"), VALUE],
}


@pytest.mark.parametrize("service", SERVICES)
def test_set_up_copes_with_each_service_and_keeps_its_schema(cli, stand_in, service):
    server = stand_in()
    server.says(*SERVICES[service])
    said = " ".join(cli("llm", "setup", server.url, "tiny").output.split())
    assert "It takes a JSON schema for its replies. It read a test value rightly." in said


@pytest.mark.parametrize(
    ("reply", "explanation"),
    [
        (lambda h: h.send({"error": {"code": 402, "message": "No credits"}}), "account's balance"),
        (lambda h: h.fail(400, "The maximum context length is 64 tokens."), "context length is 64"),
        (lambda h: h.fail(400, "Could not finish the message."), "cut off"),
    ],
)
def test_a_fault_that_lasts_is_named_after_a_few_tries(cli, stand_in, reply, explanation):
    server = stand_in()
    server.says(reply)
    assert explanation in " ".join(cli("llm", "setup", server.url, "tiny").stderr.split())
    assert len(server.requests) <= 2
