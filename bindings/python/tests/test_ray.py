"""`llconv.ray` on a real cluster of two nodes, which stays on the loopback interface."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

# Ray reads these as it is imported. The second keeps it from looking for the machine's outer address.
os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")

import llconv
import llconv.ray
import pyarrow as pa
import pyarrow.parquet
import pytest
import ray
from ray._private.node import Node
from ray.cluster_utils import Cluster


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        # With the dashboard and usage statistics off, this server still starts, and asks which cloud it is in.
        patch.setattr(Node, "start_api_server", lambda *_, **__: None)
        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
        cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        try:
            assert "dashboard" not in cluster.head_node.all_processes
            cluster.add_node(**node)
            ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
            assert sum(node["Alive"] for node in ray.nodes()) == 2
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


def module(index):
    return f"define ptr @f{index}(ptr %p) {{\n  ret ptr %p\n}}"


def test_bad_rows_and_a_killed_worker_do_not_stop_the_job(cluster, tmp_path):
    bad = {3: b"BC\xc0\xde damaged", 50: b"declare void @f(<vscale x 2 x i8>)", 77: None}
    contents = [bad.get(index, llconv.convert(module(index)).output) for index in range(80)]
    corpus, notes = tmp_path / "corpus", tmp_path / "notes"
    corpus.mkdir(), notes.mkdir()
    table = pa.table({"id": range(80), "content": contents})
    for start in range(0, 80, 10):
        pyarrow.parquet.write_table(table.slice(start, 10), corpus / f"{start}.parquet")

    def note_worker(batch):
        """Runs in the task that translates. It waits until both nodes have one, and one of the two is killed."""
        (notes / f"{ray.get_runtime_context().get_node_id()} {os.getpid()}").touch()
        while not (tmp_path / "killed").exists():
            time.sleep(0.05)
        return batch

    def workers():
        return dict(note.name.split() for note in notes.iterdir())

    # Ray would give such small files to one task.
    blocks = ray.data.read_parquet(corpus).repartition(8).materialize()
    dataset = llconv.ray.convert(blocks, column="content", to="7")
    with ThreadPoolExecutor() as pool:
        job = pool.submit(dataset.map_batches(note_worker, batch_format="pyarrow").take_all)
        try:
            deadline = time.monotonic() + 120
            while len(workers()) < 2:
                assert not job.done() and time.monotonic() < deadline
                time.sleep(0.05)
            os.kill(int(min(workers().values())), signal.SIGKILL)
        finally:
            (tmp_path / "killed").touch()
    rows = sorted(job.result(), key=lambda row: row["id"])

    assert [row["id"] for row in rows] == list(range(80))
    errors = {row["id"]: row["error"] for row in rows if row["content"] is None}
    assert errors.keys() == bad.keys()
    assert "[invalid-bitcode]" in errors[3] and "scalable" in errors[50] and "null" in errors[77]
    for row, content in zip(rows, contents):
        assert row["id"] in bad or (row["content"], row["error"]) == (llconv.convert(content, to="7").output, None)


def test_a_column_of_text_takes_flags_and_wrong_ones_are_raised_at_once(cluster):
    dataset = ray.data.from_items([{"ir": module(0), "error": "the user's own"}])
    [row] = llconv.ray.convert(dataset, "ir", error_column="problem", to="14", text=True).take_all()
    assert b"define i8* @f0" in row["ir"] and (row["error"], row["problem"]) == ("the user's own", None)
    with pytest.raises(llconv.UsageError):
        llconv.ray.convert(dataset, "ir", to="7", pointers="opaque")
