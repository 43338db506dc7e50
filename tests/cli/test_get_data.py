from tests.loopback import Reply, opus_zip


def test_the_path_is_printed_and_the_terms_are_reported(cli, server):
    server.replies += [Reply(headers={"Content-Length": 2_000_000}), Reply(opus_zip())]
    asked = cli("get-data", "tatoeba", "en", "fr", "--info")
    assert (asked.code, asked.out) == (0, "")
    assert all(fact in asked.err for fact in ("Licence: CC BY", "Credit: Tatoeba", "Size: 2.0 MB"))
    assert not server.cache.exists()
    assert cli("get-data", "tatoeba", "en", "fr").out == f"{server.cache / 'Tatoeba.en-fr.zip'}\n"


def test_a_failure_is_one_message(cli, server):
    outcome = cli("get-data", "europarl", "en", "fr")
    assert (outcome.code, outcome.out) == (1, "")
    assert outcome.err.splitlines()[-1].startswith("Error: Europarl, English–French was not found")
