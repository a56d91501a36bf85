"""Launch description, the `disco` command and a Python client."""
