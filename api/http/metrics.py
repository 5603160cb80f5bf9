"""Prometheus metrics. Labels come from the route table, never from a request."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "yiju_requests", "Requests answered", ["operation", "status"], registry=registry
        )
        self._seconds = Histogram(
            "yiju_request_seconds", "Time to the reply", ["operation"], registry=registry
        )
        self.under_way = Gauge("yiju_requests_under_way", "Running or waiting", registry=registry)
        self.jobs = Gauge("yiju_jobs", "Jobs waiting or running", ["queue"], registry=registry)
        self.ready = Gauge("yiju_models_ready", "1 once the models are loaded", registry=registry)

    def observe(self, operation: str, status: int, seconds: float) -> None:
        self._requests.labels(operation, status).inc()
        self._seconds.labels(operation).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)
