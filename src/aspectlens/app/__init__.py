"""The local web app. Imports point down this list: `web`, `work`, `counting`, `store`."""

from aspectlens.errors import require_extra

require_extra("server", "The app", ("fastapi", "uvicorn"))
