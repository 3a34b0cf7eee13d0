import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from storyriver.cli import storyriver
from storyriver.errors import UserError
from storyriver.text.stanza_annotator import annotate
from storyriver.text.stanza_models import installed_version


@pytest.fixture
def hub(trained, no_models, tmp_path, monkeypatch):
    """A server on loopback with the tiny models, laid out like Stanza's own."""
    from stanza.resources import common

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

    root = shutil.copytree(trained, tmp_path / "hub")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
    url = f"http://127.0.0.1:{server.server_port}"
    server.root, server.asked = root, []
    server.catalogue = root / f"resources_{common.DEFAULT_RESOURCES_VERSION}.json"
    catalogue = json.loads((root / "resources.json").read_text())
    server.catalogue.write_text(json.dumps(catalogue | {"url": url + "/{lang}/{filename}"}))
    # Stanza reads STANZA_RESOURCES_URL and STANZA_MODEL_URL into these when it is imported.
    monkeypatch.setattr(common, "DEFAULT_RESOURCES_URL", url)
    monkeypatch.setattr(common, "DEFAULT_MODEL_URL", "default")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def download(*arguments):
    return CliRunner().invoke(
        storyriver, ["models", "download", *arguments], catch_exceptions=False
    )


def test_downloaded_models_annotate(hub, no_models):
    assert installed_version("en") is None
    assert str(no_models) in download().output
    assert annotate(["Omar sold copper."], "en")["lemma"][1] == "sell"
    assert installed_version("xx") is None

    download("--language", "xx")
    assert installed_version("xx")


def test_only_damaged_files_are_fetched_again(hub, no_models):
    download()
    version = installed_version("en")
    (no_models / "en/pos/tiny.pt").write_bytes(b"half a file")
    hub.asked.clear()
    download()
    assert hub.asked == [f"/{hub.catalogue.name}", "/en/pos/tiny.pt"]
    assert installed_version("en") == version


def test_a_refused_file_is_not_kept(hub, no_models):
    (hub.root / "en/ner/tiny.pt").unlink()
    with pytest.raises(UserError, match=r"en/ner/tiny\.pt: HTTP status 404\. Check the network"):
        download()
    assert not (no_models / "en/ner/tiny.pt").exists()
    assert installed_version("en") is None


def test_a_damaged_download_is_not_kept(hub, no_models):
    (hub.root / "en/ner/tiny.pt").write_bytes(b"half a file")
    with pytest.raises(UserError, match="checksum is wrong"):
        download()
    assert not (no_models / "en/ner/tiny.pt").exists()


def test_a_login_page_leaves_installed_models_usable(hub):
    download()
    hub.catalogue.write_text("<html>Log in to this network</html>")
    with pytest.raises(UserError, match="not Stanza's catalogue"):
        download("--language", "xx")
    assert installed_version("en")


def test_a_server_that_is_down_is_one_line(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(UserError, match=r"Could not download .*ConnectionError\. Check"):
        download()


def test_a_language_without_models_points_to_the_rules(hub):
    with pytest.raises(UserError, match="no models for 'tlh'; use --annotator rules"):
        download("--language", "tlh")
