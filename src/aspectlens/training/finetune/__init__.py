"""`aspectlens train --from`: a one-pass model learns a user's labels, and keeps what it knew."""
