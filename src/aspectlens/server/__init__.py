"""The HTTP server, a thin layer over the model."""

from aspectlens.errors import require_extra

require_extra("server", "The server", ("fastapi", "uvicorn", "prometheus_client"))
