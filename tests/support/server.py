"""A real server in a thread of the test process."""

import json
import threading
from contextlib import contextmanager
from queue import SimpleQueue

import httpx

from yiju.agent.access.keyring import Keyring
from yiju.api.http.server import Server, listen
from yiju.retrieval.scope import Actor, Scope


class Client(httpx.Client):
    def upload(self, name, text, into="policy", headers=None, **fields):
        files = [("files", (name, text if isinstance(text, bytes) else text.encode()))]
        data = {"into": into, **fields}
        return self.post("/v1/documents", files=files, data=data, headers=headers)

    def events(self, job):
        with self.stream("GET", f"/v1/jobs/{job}/events") as stream:
            assert stream.status_code == 200
            return [json.loads(x[5:]) for x in stream.iter_lines() if x.startswith("data:")]

    def ended(self, accepted):
        assert accepted.status_code == 202, accepted.text
        return self.events(accepted.json()["id"])[-1]

    def ingest(self, name, text, into="policy", **fields):
        job = self.ended(self.upload(name, text, into, **fields))
        assert job["status"] == "done", job
        return job["report"]["files"][0]["document"]

    def search(self, query, **fields):
        found = self.post("/v1/search", json={"query": query, "fast": True, **fields})
        assert found.status_code == 200, found.text
        return found.json()["hits"]


class Served:
    def __init__(self, base, url, app):
        self.base, self.url, self.app = base, url, app
        self.anonymous = Client(base_url=url, timeout=120, trust_env=False, verify=False)
        self.clients = [self.anonymous]

    def client(self, role="reader", name=None, person=True, **scope):
        holder = Actor(name=name or role, person=person)
        key = Keyring(self.base.settings).create(role, holder, Scope(**scope))
        headers = {"Authorization": f"Bearer {key.key}"}
        # Plain HTTP: loading the certificate store would be most of the time of a test.
        client = Client(
            base_url=self.url, headers=headers, timeout=120, trust_env=False, verify=False
        )
        client.key = key
        self.clients.append(client)
        return client


@contextmanager
def serving(base):
    urls = SimpleQueue()
    server = Server(base, listen("127.0.0.1", 0), urls.put)
    thread = threading.Thread(target=server.run_until_stopped)
    thread.start()
    try:
        served = Served(base, urls.get(timeout=60), server.config.app)
        yield served
        for client in served.clients:
            client.close()
    finally:
        server.should_exit = True
        thread.join()
