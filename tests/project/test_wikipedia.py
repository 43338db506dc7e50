import json

import pytest

from explorer import __version__
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.project.network.wikipedia import look_up_titles
from tests.loopback import Reply

pytestmark = pytest.mark.usefixtures("server")


def answer(titles, more=None, marked="fr", **query):
    pages = {
        str(n): {"title": title} | ({"langlinks": [{"lang": marked, "*": other}]} if other else {})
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


@pytest.mark.parametrize(
    ("language", "edition", "marked"),
    [("no", "no", "nb"), ("nb-NO", "no", "nb"), ("cmn", "zh", "zh"), ("yue", "zh-yue", "yue")],
)
def test_an_edition_is_found_under_any_of_its_codes(server, language, edition, marked):
    server.replies += [answer({"Otter": "Oter"}, marked=marked), answer({})]
    assert drain(look_up_titles(["Otter"], "en", language)) == [("Otter", "Oter")]
    drain(look_up_titles(["Oter"], language, "en"))
    assert server.requests[0].query["lllang"] == edition
    assert server.requests[1].path.startswith(f"/{edition}.wikipedia.org/")


def test_a_title_in_another_script_or_normal_form_finds_its_article(server):
    steps = {
        "converted": [{"from": "水獺", "to": "水獭"}],
        "redirects": [{"from": "水獭", "to": "水獭亚科"}],
        "normalized": [{"fromencoded": "", "from": "Cafe%CC%81", "to": "Café"}],
    }
    server.replies += [answer({"水獭亚科": "Loutre", "Café": "Bistro"}, **steps)]
    words = ["水獺", "Cafe\u0301"]
    assert drain(look_up_titles(words, "zh", "fr")) == [(words[0], "Loutre"), (words[1], "Bistro")]
    assert "converttitles" in server.requests[0].query


@pytest.mark.parametrize(
    ("contact", "sent"),
    [("", ""), (" me@example.org\n", "(me@example.org) "), ("User:Łoś", "(User:%C5%81o%C5%9B) ")],
)
def test_the_user_agent_has_the_version_and_only_a_contact_that_was_given(server, contact, sent):
    server.replies += [answer({})]
    drain(look_up_titles(["otter"], "en", "fr", contact))
    assert server.requests[0].agent.startswith(f"alignment-explorer/{__version__} {sent}python-requests/")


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
        ([answer({}, {"continue": "||"})] * 3, "did not end after 3 pages"),
    ],
)
def test_failures_are_explained(server, replies, message, monkeypatch):
    monkeypatch.setattr("explorer.project.network.wikipedia._MOST_PAGES", 3)
    server.replies += replies
    with pytest.raises(InputError, match=message):
        drain(look_up_titles(["otter"], "en", "fr"))


@pytest.mark.parametrize("language", ["", "not/a/code"])
def test_nothing_is_sent_without_known_languages(server, language):
    with pytest.raises(InputError, match="both languages"):
        drain(look_up_titles(["otter"], language, "fr"))
    assert not server.requests
