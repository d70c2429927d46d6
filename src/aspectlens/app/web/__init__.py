"""The app over HTTP. Pages are drawn on the server; scripts only send forms and mark words."""
