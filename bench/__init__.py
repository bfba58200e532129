"""The benchmark: `python -m bench`. It needs Linux or macOS, pip and npm."""
