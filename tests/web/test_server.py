"""What the server refuses."""

import json
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

import pytest

pytestmark = pytest.mark.integration


@pytest.fixture
def send(workbench):
    def send(method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", workbench.port, timeout=60)
        connection.request(
            method, path, body, {"Cookie": f"hapagent-{workbench.port}={workbench.token}"} | headers
        )
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    return send


def test_only_the_token_and_our_own_page_get_in(workbench, send, cli):
    for method, path in [("GET", "/"), ("GET", "/app.js"), ("GET", "/nothing"), ("GET", "/?token=%C3%A9")]:
        assert send(method, path, Cookie="").status == 401
    assert send("POST", "/api/jobs", "{}", Cookie=f"hapagent-{workbench.port}=guess").status == 401
    first = send("GET", f"/?token={workbench.token}", Cookie="")
    assert first.status == 200 and "HttpOnly; SameSite=Strict" in first.getheader("Set-Cookie")
    assert "default-src 'none'" in first.getheader("Content-Security-Policy")
    assert send("GET", "/", Host=f"rebound.example:{workbench.port}").status == 403
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert send("POST", "/api/jobs", "{}", Origin=origin).status == 403
    assert send("GET", "/../server.py").status == 404
    assert "is taken" in cli("web", "--no-browser", "--port", workbench.port).stderr


def test_uploads_and_jobs_stay_in_the_project(send, tmp_path_factory):
    def upload(name, content, **headers):
        return send("PUT", f"/api/papers?name={quote(name)}", content, **headers).text

    def job(**request):
        return send("POST", "/api/jobs", json.dumps(request)).text

    for name, content in [("a.md", "one"), ("a.md", "two"), ("a.md", "one"), ("../../b.md", "three")]:
        upload(name, content)
    assert "no reader" in upload("tool.py", "pass")
    assert "over the limit" in upload("big.pdf", "", **{"Content-Length": "100000001"})
    saved = {path.name: path.read_text() for path in Path("papers").iterdir()}
    assert saved == {"a.md": "one", "a-2.md": "two", "_.._b.md": "three"}

    outside = tmp_path_factory.mktemp("elsewhere") / "users.csv"
    outside.write_text("x,y\n0,0\n")
    assert "outside the project" in job(action="ingest", paths=[str(outside)])
    assert "outside the project" in job(
        action="solve", case={"want": "q3e", "given": {"users": str(outside)}}
    )
    assert "outside the project" in job(action="ask", question=f"serve the users in {outside}.", case={})
    assert "There is no action" in job(action="approve_table", number=1)
    assert "number: Input should be a valid integer" in job(action="page", document="a.md", number="one")
    assert send("POST", "/api/jobs", "[").status == 400
