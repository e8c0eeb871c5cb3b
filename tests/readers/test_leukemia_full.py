import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets import leukemia_full
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.load import load_dataset


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server with a small table in the original's layout."""
    bundled = load_dataset("leukemia")
    columns = {"AFFX-x_at": 5, "A28102_s_at": 7, "A28102_at": bundled.values[:, 0], "NEW_at": -3}
    frame = pd.DataFrame(columns, bundled.samples)[::-1].T
    frame = frame.rename_axis("Gene Accession Number").reset_index()
    frame.insert(0, "Gene Description", "a protein")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            self.send_response(served.status)
            self.end_headers()
            self.wfile.write(served.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.content = frame.to_csv(sep="\t", index=False).encode()
        served.status, served.requests = 200, 0
        monkeypatch.setattr(leukemia_full, "URL", f"http://127.0.0.1:{served.server_port}/file")
        monkeypatch.setattr(leukemia_full, "SHA256", hashlib.sha256(served.content).hexdigest())
        monkeypatch.setenv("GENESEL_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_it_is_downloaded_once_and_named_like_the_bundled_set(server):
    bundled, full = load_dataset("leukemia"), load_dataset("leukemia_full")
    load_dataset("leukemia_full")
    assert server.requests == 1
    assert full.genes.tolist() == ["A28102_s_at", "A28102", "NEW"]
    np.testing.assert_array_equal(full.values[:, 1], bundled.values[:, 0])
    np.testing.assert_array_equal(full.split, bundled.split)


@pytest.mark.parametrize("fault", [{"status": 404}, {"content": b"something else"}])
def test_a_failed_download_says_which_file_to_put_where(server, tmp_path, fault):
    vars(server).update(fault)
    with pytest.raises(InputError, match=r"Fetch http.*/file .*cache.all-aml\.txt"):
        load_dataset("leukemia_full")
    assert not list((tmp_path / "cache").iterdir())


def test_another_file_of_that_name_is_kept(server, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/all-aml.txt").write_text("mine")
    with pytest.raises(InputError, match="not the expected file"):
        load_dataset("leukemia_full")
    assert (tmp_path / "cache/all-aml.txt").read_text() == "mine"


def test_the_original_holds_the_bundled_genes(reference, monkeypatch):
    monkeypatch.setattr(leukemia_full, "URL", "")
    monkeypatch.setenv("GENESEL_DATA", str(reference / "data/outside"))
    bundled, full = load_dataset("leukemia"), load_dataset("leukemia_full")
    assert full.values.shape == (72, len(set(full.genes))) == (72, CATALOGUE["leukemia_full"].genes)
    shared, ours, theirs = np.intersect1d(bundled.genes, full.genes, return_indices=True)
    assert set(bundled.genes) - set(shared) == {"hum"}  # a control probe
    np.testing.assert_array_equal(bundled.values[:, ours], np.maximum(full.values[:, theirs], 1))
