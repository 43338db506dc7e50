import json

import pytest

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.project.wikipedia import look_up_titles
from tests.loopback import Reply

pytestmark = pytest.mark.usefixtures("server")


def answer(titles, more=None, **query):
    pages = {
        str(n): {"title": title} | ({"langlinks": [{"lang": "fr", "*": other}]} if other else {})
        for n, (title, other) in enumerate(titles.items())
    }
    page = {"query": {"pages": pages, **query}} | ({"continue": more} if more else {})
    return Reply(json.dumps(page).encode())


def test_answers_are_paged_and_mapped_back_to_the_words(server):
    more = {"llcontinue": "7|fr", "continue": "||"}
    normalized = [{"from": word, "to": word.title()} for word in ("otters", "mercury", "zzz", "whisker")]
    redirects = [{"from": "Otters", "to": "Otter"}, {"from": "Whisker", "to": "Otter", "tofragment": "Head"}]
    server.replies += [
        answer({"Otter": "Loutre", "Mercury": None}, more, normalized=normalized, redirects=redirects),
        Reply(status=429, headers={"Retry-After": 0}),
        answer({"Otter": None, "Mercury": "Mercure", "Zzz": None}),
    ]
    words = ["otters", "mercury", "zzz", "whisker", "otters", "a|b", "User:Me", "1234", ""]
    assert drain(look_up_titles(words, "en-US", "fr")) == [("otters", "Loutre"), ("mercury", "Mercure")]
    first, _, last = server.requests
    assert (first.path, first.query["titles"]) == (
        "/en.wikipedia.org/w/api.php",
        "otters|mercury|zzz|whisker",
    )
    assert last.query == first.query | more
    assert first.agent.startswith("alignment-explorer")


def test_fifty_titles_go_in_one_request(server):
    server.replies += [answer({"W0": "Premier"}), answer({}), answer({"W100": "Dernier"})]
    found = drain(look_up_titles([f"W{n}" for n in range(101)], "en", "fr"))
    assert found == [("W0", "Premier"), ("W100", "Dernier")]
    assert [len(request.query["titles"].split("|")) for request in server.requests] == [50, 50, 1]


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([Reply(b"<html>Down for repairs</html>")], "such as an error page"),
        ([Reply(b"[1]")], "such as an error page"),
        ([Reply(b'{"error": {"info": "Too many values"}}')], "refused the look-up: Too many values"),
        ([Reply(b'{"query"', headers={"Content-Length": 99})], "cut before the end"),
        ([Reply(status=404)], "HTTP 404"),
        ([answer({}, {"continue": "||"})] * 100, "did not end"),
    ],
)
def test_failures_are_explained(server, replies, message):
    server.replies += replies
    with pytest.raises(InputError, match=message):
        drain(look_up_titles(["otter"], "en", "fr"))


@pytest.mark.parametrize("language", ["", "not/a/code"])
def test_nothing_is_sent_without_known_languages(server, language):
    with pytest.raises(InputError, match="both languages"):
        drain(look_up_titles(["otter"], language, "fr"))
    assert not server.requests
